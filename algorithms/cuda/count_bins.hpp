#pragma once

#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/cuda/stream_values.hpp>
#include <sluice/algorithms/fill.hpp>

namespace sluice::on_cuda {
namespace detail {

/// Enough for 4096 bins with those outside them, and few enough to leave room for many blocks.
inline constexpr int shared_counters = 4100;

/// A block counts in shared memory, and adds to the totals once.
template <class T>
__global__ void __launch_bounds__(block_threads)
    count_in_blocks_kernel(const T* values, Id size, const Word* counted,
                           const BinFinder<T> find_bin, const T* firsts, Id* totals) {
  __shared__ unsigned counters[shared_counters];
  for (int bin = threadIdx.x; bin <= find_bin.nan_bin(); bin += block_threads) counters[bin] = 0;
  __syncthreads();
  stream_values<true>(values, size, counted,
                      [&](T value) { atomicAdd(&counters[find_bin(value, firsts)], 1U); });
  __syncthreads();
  for (int bin = threadIdx.x; bin <= find_bin.nan_bin(); bin += block_threads) {
    if (counters[bin] != 0) atomic_add(totals[bin], counters[bin]);
  }
}

/// For more bins than shared memory holds. The lanes that have the same bin add to it together.
template <class T>
__global__ void __launch_bounds__(block_threads)
    count_in_totals_kernel(const T* values, Id size, const Word* counted,
                           const BinFinder<T> find_bin, const T* firsts, Id* totals) {
  const Id item = thread_index();
  const bool counts = item < size && (!counted || test_bit(counted, item));
  const int bin = counts ? find_bin(values[item], firsts) : -1;
  const unsigned alike = __match_any_sync(whole_warp, bin);
  if (counts && lowest_bit(alike) == lane_index()) atomic_add(totals[bin], __popc(alike));
}

}  // namespace detail

template <class T>
Array<Id> count_bins(const Array<T>& values, const Array<T>& firsts, double bins_per_unit,
                     const BitField& counted) {
  const BinFinder<T> finder(firsts.host(), bins_per_unit);
  const T* table = read(firsts);
  Array<Id> counts = filled<Id>(firsts.size() + 1, 0);
  const bool fits = counts.size() <= detail::shared_counters;
  const auto kernel = fits ? detail::count_in_blocks_kernel<T> : detail::count_in_totals_kernel<T>;
  const Id size = values.size();
  launch("count bins", fits ? streaming_blocks<T>(size, kernel) * block_threads : size, kernel,
         read(values), size, read(counted), finder, table, write(counts));
  return counts;
}

}  // namespace sluice::on_cuda
