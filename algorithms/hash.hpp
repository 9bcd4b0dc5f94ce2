#pragma once

#include <sluice/algorithms/types.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <type_traits>

namespace sluice {

/// A hash of a few integers, whose high bits are the best. It never shows in a result.
template <std::integral Part, std::size_t parts>
SLUICE_FUNCTION std::uint64_t hash_of(const std::array<Part, parts>& key) {
  constexpr std::size_t parts_per_step = sizeof(Part) <= 4 ? 2 : 1;
  std::uint64_t hash = 0;
  for (std::size_t part = 0; part < parts; part += parts_per_step) {
    std::uint64_t bits = static_cast<std::make_unsigned_t<Part>>(key[part]);
    if (parts_per_step == 2 && part + 1 < parts) {
      bits |= std::uint64_t{static_cast<std::make_unsigned_t<Part>>(key[part + 1])} << 32;
    }
    hash = (hash ^ bits) * 0xbf58476d1ce4e5b9;
    // A product moves bits only upwards, and round coordinates differ only in their highest.
    hash ^= hash >> 32;
  }
  return hash * 0x9e3779b97f4a7c15;
}

/// The same as ==, without branches or a call of memcmp.
template <std::integral Part, std::size_t parts>
SLUICE_FUNCTION bool same_key(const std::array<Part, parts>& a, const std::array<Part, parts>& b) {
  Part difference = 0;
  for (std::size_t part = 0; part < parts; ++part) difference |= a[part] ^ b[part];
  return difference == 0;
}

/// The slot of a table of any size in which a search begins, from the high bits of `hash`.
SLUICE_FUNCTION Id home_slot(std::uint64_t hash, Id slots) {
#ifdef __CUDA_ARCH__
  return static_cast<Id>(__umul64hi(hash, slots));
#else
  return static_cast<Id>(__uint128_t{hash} * static_cast<std::uint64_t>(slots) >> 64);
#endif
}

}  // namespace sluice
