#pragma once

#include <sluice/algorithms/generic/merge_sort.hpp>

#ifdef SLUICE_COMPILING_FOR_GPU
#include <sluice/algorithms/generic/radix_sort.hpp>
#else
#include <sluice/algorithms/generic/bucket_sort.hpp>
#endif

namespace sluice::SLUICE_DEVICE {

template <class Key, class Value, class Less>
void detail::sort_pairs(Key* keys, Value* values, Id size, const Less& less) {
  const Columns<Key, Value> columns{keys, values};
  SpareColumns<Key, Value> spare(size);
  if constexpr (sorts_by_radix<Key, Less>) {
#ifdef SLUICE_COMPILING_FOR_GPU
    radix_sort<is_descending<Less>>(columns, write(spare), size);
#else
    BucketSort<is_descending<Less>, Key, Value>::sort(columns, write(spare), columns, size);
#endif
  } else {
    merge_sort(columns, write(spare), size, less);
  }
}

}  // namespace sluice::SLUICE_DEVICE
