#pragma once

#include <sluice/algorithms/cuda/launch.hpp>

#include <cub/block/block_scan.cuh>

namespace sluice::on_cuda {
namespace detail {

/// Turns the blocks' totals into their offsets, and returns the grand total.
Id scan_block_totals(Array<Id>& of_block);

template <class Worklet>
__global__ void __launch_bounds__(block_threads)
    count_kernel(Id size, const __grid_constant__ Worklet count, Id* of_block,
                 std::uint32_t* within_block) {
  static_assert(block_threads == Offsets::block_size);
  using Scan = cub::BlockScan<Id, block_threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  const Id i = thread_index();
  Id before = 0;
  Id total = 0;
  Scan(storage).ExclusiveSum(i < size ? static_cast<Id>(count(i)) : 0, before, total);
  if (i <= size) within_block[i] = static_cast<std::uint32_t>(before);
  if (threadIdx.x == 0) of_block[blockIdx.x] = guarded_block_total(total);
  if (i == 0) of_block[gridDim.x] = 0;
}

}  // namespace detail

template <class Worklet>
Offsets count_and_scan(const Kernel& kernel, Id size, const Worklet& count) {
  Offsets offsets = detail::unfilled_offsets(size);
  launch(kernel, size + 1, detail::count_kernel<Worklet>, size, count, write(offsets.of_block),
         write(offsets.within_block));
  offsets.total = detail::scan_block_totals(offsets.of_block);
  detail::require_no_overflow(offsets);
  return offsets;
}

}  // namespace sluice::on_cuda
