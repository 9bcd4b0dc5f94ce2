#pragma once

#include <sluice/algorithms/bounds.hpp>
#include <sluice/algorithms/copy.hpp>
#include <sluice/algorithms/sort.hpp>

namespace sluice::SLUICE_DEVICE {

template <class Item, class Index, class Worklet>
Buckets<Item, Index> sort_into_buckets(const Array<Index>& keys, Id bucket_count,
                                       const Worklet& make) {
  Array<Index> sorted = copy(keys);
  Array<Index> order = copy(counting<Index>(keys.size()));
  sort_by_key(sorted, order);
  return {copy(converted<Item>(transformed(order, make))),
          copy(converted<Index>(lower_bounds(sorted, counting<Index>(bucket_count + 1))))};
}

}  // namespace sluice::SLUICE_DEVICE
