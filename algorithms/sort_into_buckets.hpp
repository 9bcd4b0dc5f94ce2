#pragma once

#include <sluice/algorithms/for_each.hpp>

namespace sluice {

template <class Item, class Index>
struct Buckets {
  /// Bucket after bucket, each in the order in which its items came.
  Array<Item> items;
  /// Where each bucket begins, and where the last ends.
  Array<Index> firsts;
};

namespace SLUICE_DEVICE {

/// Puts `make(i)` in the bucket `keys[i]`, which is below `bucket_count`. The number of keys and
/// that of buckets both fit in an Index.
template <class Item, class Index, class Worklet>
Buckets<Item, Index> sort_into_buckets(const Array<Index>& keys, Id bucket_count,
                                       const Worklet& make);

}  // namespace SLUICE_DEVICE
}  // namespace sluice

#if __has_include(SLUICE_BACK_END(sort_into_buckets.hpp))
#include SLUICE_BACK_END(sort_into_buckets.hpp)
#else
#include <sluice/algorithms/generic/sort_into_buckets.hpp>
#endif
