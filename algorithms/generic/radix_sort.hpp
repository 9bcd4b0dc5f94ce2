#pragma once

#include <sluice/algorithms/generic/columns.hpp>
#include <sluice/algorithms/scan.hpp>

#include <bit>
#include <utility>

namespace sluice::SLUICE_DEVICE::detail {

template <std::size_t bytes>
using UnsignedOf = std::conditional_t<
    bytes == 1, std::uint8_t,
    std::conditional_t<bytes == 2, std::uint16_t,
                       std::conditional_t<bytes == 4, std::uint32_t, std::uint64_t>>>;

/// An unsigned number that is ordered as the key is.
template <bool descending, class Key>
SLUICE_FUNCTION UnsignedOf<sizeof(Key)> radix_of(Key key) {
  using Bits = UnsignedOf<sizeof(Key)>;
  constexpr int sign_place = 8 * sizeof(Key) - 1;
  constexpr Bits sign = Bits{1} << sign_place;
  auto bits = std::bit_cast<Bits>(key);
  if constexpr (std::is_floating_point_v<Key>) {
    // From sign and magnitude to two's complement, in which there is one zero.
    const Bits negative = Bits{0} - (bits >> sign_place);
    bits = ((bits & ~sign) ^ negative) - negative;
  }
  if constexpr (std::is_signed_v<Key>) bits ^= sign;
  return descending ? static_cast<Bits>(~bits) : bits;
}

inline constexpr int digit_bits = 8;
inline constexpr int digit_count = 1 << digit_bits;

/// Moves the keys into the order of their digit at `shift`, stably.
template <bool descending, class Key, class Value>
void distribute(const Columns<Key, Value>& from, const Columns<Key, Value>& to, Id size,
                int shift) {
  constexpr Id tile_size = is_gpu ? 1024 : 65536;
  const Id tiles = divide_rounding_up(size, tile_size);
  Array<Id> offsets(digit_count * tiles);
  Id* of_digit_and_tile = write(offsets);
  for_each({"count digits", 1}, tiles, [=] SLUICE_WORKLET(Id tile) {
    const Id end = std::min((tile + 1) * tile_size, size);
    std::uint32_t counts[digit_count] = {};
    for (Id i = tile * tile_size; i < end; ++i) {
      ++counts[radix_of<descending>(from.keys[i]) >> shift & (digit_count - 1)];
    }
    for (int digit = 0; digit < digit_count; ++digit) {
      of_digit_and_tile[digit * tiles + tile] = counts[digit];
    }
  });
  scan_exclusive(offsets, offsets);
  for_each({"move by digit", 1}, tiles, [=] SLUICE_WORKLET(Id tile) {
    const Id end = std::min((tile + 1) * tile_size, size);
    Id next[digit_count];
    for (int digit = 0; digit < digit_count; ++digit) {
      next[digit] = of_digit_and_tile[digit * tiles + tile];
    }
    for (Id i = tile * tile_size; i < end; ++i) {
      to.set(next[radix_of<descending>(from.keys[i]) >> shift & (digit_count - 1)]++, from, i);
    }
  });
}

template <bool descending, class Key, class Value>
void radix_sort(const Columns<Key, Value>& columns, Id size) {
  SpareColumns<Key, Value> spare(size);
  Columns<Key, Value> from = columns;
  Columns<Key, Value> to = write(spare);
  for (int shift = 0; shift < int{8 * sizeof(Key)}; shift += digit_bits) {
    distribute<descending>(from, to, size, shift);
    std::swap(from, to);
  }
  if (from.keys != columns.keys) copy_columns(from, columns, size);
}

}  // namespace sluice::SLUICE_DEVICE::detail
