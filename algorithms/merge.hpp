#pragma once

#include <sluice/algorithms/for_each.hpp>
#include <sluice/algorithms/inputs.hpp>
#include <sluice/algorithms/keyed.hpp>
#include <sluice/algorithms/operators.hpp>

namespace sluice::SLUICE_DEVICE {
namespace detail {

/// A back end's merge, into arrays of the right size.
template <class Key, class Value, class Less>
void merge_pairs(const Keyed<Key, Value>& first, const Keyed<Key, Value>& second,
                 Keyed<Key, Value>& merged, const Less& less);

}  // namespace detail

/// Merges two sequences that are sorted by key. It is stable: among equal keys, those of `first`
/// come first. Throws Error unless each has a value per key.
template <class Key, class Value, class Less = std::less<>>
Keyed<Key, Value> merge_by_key(const Keyed<Key, Value>& first, const Keyed<Key, Value>& second,
                               const Less& less = {}) {
  require_same_size("merge_by_key", first.keys.size(), first.values.size());
  require_same_size("merge_by_key", second.keys.size(), second.values.size());
  const Id size = first.keys.size() + second.keys.size();
  Keyed<Key, Value> merged{Array<Key>(size), Array<Value>(size)};
  if (size > 0) detail::merge_pairs(first, second, merged, less);
  return merged;
}

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(merge.hpp))
#include SLUICE_BACK_END(merge.hpp)
#else
#include <sluice/algorithms/generic/merge.hpp>
#endif
