#pragma once

#include <sluice/algorithms/cuda/cub.hpp>

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

namespace sluice::on_cuda::detail {

/// The array that is being sorted, and a spare. CUB leaves the result in either.
template <class T>
class SortBuffers {
 public:
  SortBuffers(T* data, Id size) : data_(data), spare_(size), both(data, write(spare_)) {}

  void bring_result_home() {
    if (both.Current() != data_) store("copy", spare_.size(), both.Current(), data_);
  }

 private:
  T* data_;
  Array<T> spare_;

 public:
  cub::DoubleBuffer<T> both;
};

template <bool descending, class Key, class Value>
void radix_sort(Key* keys, Value* values, Id size) {
  using Sort = cub::DeviceRadixSort;
  constexpr int bits = 8 * sizeof(Key);
  SortBuffers<Key> key(keys, size);
  if constexpr (has_values<Value>) {
    SortBuffers<Value> value(values, size);
    run_cub("radix sort", size, [&](void* scratch, std::size_t& bytes) {
      if constexpr (descending) {
        return Sort::SortPairsDescending(scratch, bytes, key.both, value.both, size, 0, bits,
                                         stream());
      } else {
        return Sort::SortPairs(scratch, bytes, key.both, value.both, size, 0, bits, stream());
      }
    });
    value.bring_result_home();
  } else {
    run_cub("radix sort", size, [&](void* scratch, std::size_t& bytes) {
      if constexpr (descending) {
        return Sort::SortKeysDescending(scratch, bytes, key.both, size, 0, bits, stream());
      } else {
        return Sort::SortKeys(scratch, bytes, key.both, size, 0, bits, stream());
      }
    });
  }
  key.bring_result_home();
}

template <class Key, class Value, class Less>
void sort_pairs(Key* keys, Value* values, Id size, const Less& less) {
  using Sort = cub::DeviceMergeSort;
  if constexpr (sorts_by_radix<Key, Less>) {
    radix_sort<is_descending<Less>>(keys, values, size);
  } else {
    run_cub("merge sort", size, [&](void* scratch, std::size_t& bytes) {
      if constexpr (has_values<Value>) {
        return Sort::StableSortPairs(scratch, bytes, keys, values, size, less, stream());
      } else {
        return Sort::StableSortKeys(scratch, bytes, keys, size, less, stream());
      }
    });
  }
}

}  // namespace sluice::on_cuda::detail
