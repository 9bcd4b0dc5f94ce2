#pragma once

// Stable sorts, in place. Numbers under std::less<> or std::greater<> are sorted by radix: -0
// equals +0, and a NaN lies beyond the infinity of its sign. Any other comparison is a strict weak
// order.

#include <sluice/algorithms/copy.hpp>
#include <sluice/algorithms/operators.hpp>

namespace sluice::SLUICE_DEVICE {
namespace detail {

/// Stands for the values of a sort that has only keys.
struct NoValue {};

template <class Value>
inline constexpr bool has_values = !std::is_same_v<Value, NoValue>;

template <class Less>
inline constexpr bool is_descending = std::is_same_v<Less, std::greater<>>;

template <class Key, class Less>
inline constexpr bool sorts_by_radix =
    std::is_arithmetic_v<Key> && !std::is_same_v<Key, bool> && sizeof(Key) <= 8 &&
    (std::is_same_v<Less, std::less<>> || is_descending<Less>);

/// A back end's sort, of two keys or more.
template <class Key, class Value, class Less>
void sort_pairs(Key* keys, Value* values, Id size, const Less& less);

}  // namespace detail

template <class Key, class Less = std::less<>>
void sort(Array<Key>& keys, const Less& less = {}) {
  if (keys.size() < 2) return;
  detail::sort_pairs(write(keys), static_cast<detail::NoValue*>(nullptr), keys.size(), less);
}

/// Sorts the keys, and moves each value with its key. Throws Error if the sizes differ.
template <class Key, class Value, class Less = std::less<>>
void sort_by_key(Array<Key>& keys, Array<Value>& values, const Less& less = {}) {
  require_same_size("sort_by_key", keys.size(), values.size());
  if (keys.size() < 2) return;
  detail::sort_pairs(write(keys), write(values), keys.size(), less);
}

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(sort.hpp))
#include SLUICE_BACK_END(sort.hpp)
#else
#include <sluice/algorithms/generic/sort.hpp>
#endif
