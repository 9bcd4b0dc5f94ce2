#pragma once

#include <sluice/algorithms/generic/merge_sort.hpp>
#include <sluice/algorithms/generic/radix_sort.hpp>

namespace sluice::SLUICE_DEVICE {

template <class Key, class Value, class Less>
void detail::sort_pairs(Key* keys, Value* values, Id size, const Less& less) {
  if constexpr (sorts_by_radix<Key, Less>) {
    radix_sort<is_descending<Less>>(Columns<Key, Value>{keys, values}, size);
  } else {
    merge_sort(Columns<Key, Value>{keys, values}, size, less);
  }
}

}  // namespace sluice::SLUICE_DEVICE
