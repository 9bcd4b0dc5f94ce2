#pragma once

#include <sluice/algorithms/generic/as_bits.hpp>
#include <sluice/algorithms/generic/columns.hpp>
#include <sluice/algorithms/scan.hpp>

#include <bit>
#include <utility>

namespace sluice::SLUICE_DEVICE::detail {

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

/// Keys are taken in batches, with all loads before the stores. Where a CPU may not speculate past
/// a store whose address it does not know yet, each key would otherwise wait for the one before.
inline constexpr int digit_batch = 8;

template <bool descending, class Key>
SLUICE_FUNCTION unsigned digit_of(Key key, int shift) {
  return radix_of<descending>(key) >> shift & (digit_count - 1);
}

template <bool descending, class Both>
SLUICE_FUNCTION void count_digits(const Both from, Id begin, Id end, int shift, Id* counts) {
  Id i = begin;
  for (; i + digit_batch <= end; i += digit_batch) {
    unsigned digits[digit_batch];
    for (int k = 0; k < digit_batch; ++k) digits[k] = digit_of<descending>(from.keys[i + k], shift);
    for (const unsigned digit : digits) ++counts[digit];
  }
  for (; i < end; ++i) ++counts[digit_of<descending>(from.keys[i], shift)];
}

template <class T>
SLUICE_FUNCTION void scatter_batch(const T* from, const Id* places, T* to) {
  T held[digit_batch];
  for (int k = 0; k < digit_batch; ++k) held[k] = from[k];
  for (int k = 0; k < digit_batch; ++k) to[places[k]] = held[k];
}

/// Moves each key to the `next` place of its digit.
template <bool descending, class Both>
SLUICE_FUNCTION void move_by_digit(const Both from, const Both to, Id begin, Id end, int shift,
                                   Id* next) {
  Id i = begin;
  for (; i + digit_batch <= end; i += digit_batch) {
    Id places[digit_batch];
    for (int k = 0; k < digit_batch; ++k) places[k] = digit_of<descending>(from.keys[i + k], shift);
    for (Id& place : places) place = next[place]++;
    scatter_batch(from.keys + i, places, to.keys);
    if constexpr (Both::has_values) scatter_batch(from.values + i, places, to.values);
  }
  for (; i < end; ++i) to.set(next[digit_of<descending>(from.keys[i], shift)]++, from, i);
}

/// Moves the keys into the order of their digit at `shift`, stably. Returns where those of each
/// digit and tile went, digit after digit.
template <bool descending, class Both>
Array<Id> distribute(const Both& from, const Both& to, Id size, int shift) {
  constexpr Id tile_size = is_gpu ? 1024 : 65536;
  const Id tiles = divide_rounding_up(size, tile_size);
  Array<Id> offsets(digit_count * tiles);
  Id* of_digit_and_tile = write(offsets);
  for_each({"count digits", 1}, tiles, [=] SLUICE_WORKLET(Id tile) {
    Id counts[digit_count] = {};
    count_digits<descending>(from, tile * tile_size, std::min((tile + 1) * tile_size, size), shift,
                             counts);
    for (int digit = 0; digit < digit_count; ++digit) {
      of_digit_and_tile[digit * tiles + tile] = counts[digit];
    }
  });
  scan_exclusive(offsets, offsets);
  for_each({"move by digit", 1}, tiles, [=] SLUICE_WORKLET(Id tile) {
    Id next[digit_count];
    for (int digit = 0; digit < digit_count; ++digit) {
      next[digit] = of_digit_and_tile[digit * tiles + tile];
    }
    move_by_digit<descending>(from, to, tile * tile_size, std::min((tile + 1) * tile_size, size),
                              shift, next);
  });
  return offsets;
}

/// A pass for every digit, from the lowest up.
template <bool descending, class Key, class Value>
void radix_sort(const Columns<Key, Value>& columns, const Columns<Key, Value>& spare, Id size) {
  Columns<Key, Value> from = columns;
  Columns<Key, Value> to = spare;
  for (int shift = 0; shift < int{8 * sizeof(Key)}; shift += digit_bits) {
    distribute<descending>(from, to, size, shift);
    std::swap(from, to);
  }
  if (from.keys != columns.keys) copy_columns(from, columns, size);
}

}  // namespace sluice::SLUICE_DEVICE::detail
