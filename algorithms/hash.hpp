#pragma once

#include <sluice/algorithms/types.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <type_traits>

namespace sluice {

/// A hash of a few integers of which only the high bits are of use: the sum of their 32-bit halves,
/// each times its own odd number (Dietzfelbinger, 1996). No hash ever shows in a result.
template <std::integral Part, std::size_t parts>
SLUICE_FUNCTION std::uint64_t rough_hash_of(const std::array<Part, parts>& key) {
  constexpr std::uint64_t step = 0xd1342543de82ef95;
  std::uint64_t hash = 0;
  std::uint64_t factor = 0x9e3779b97f4a7c15;
  for (std::size_t part = 0; part < parts; ++part) {
    const std::uint64_t bits = static_cast<std::make_unsigned_t<Part>>(key[part]);
    hash += (bits & 0xffffffff) * (factor *= step);
    if constexpr (sizeof(Part) == 8) hash += (bits >> 32) * (factor *= step);
  }
  return hash;
}

/// The same, mixed so that all bits are of use and regular keys leave no pattern.
template <std::integral Part, std::size_t parts>
SLUICE_FUNCTION std::uint64_t hash_of(const std::array<Part, parts>& key) {
  const std::uint64_t rough = rough_hash_of(key);
  return (rough ^ rough >> 32) * 0xbf58476d1ce4e5b9;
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
