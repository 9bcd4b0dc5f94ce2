#pragma once

#include <sluice/algorithms/cuda/warp.hpp>

namespace sluice::on_cuda {
namespace detail {

/// Turns the blocks' totals into their offsets, and returns the grand total.
Id scan_block_totals(Array<Id>& of_block);

template <class Worklet>
__global__ void __launch_bounds__(block_threads)
    count_kernel(Id size, const __grid_constant__ Worklet count, Id* of_block,
                 std::uint32_t* within_block) {
  static_assert(block_threads == Offsets::block_size);
  constexpr int warps = block_threads / warp_size;
  __shared__ Id warp_totals[warps];
  const Id i = thread_index();
  const Id own = i < size ? static_cast<Id>(count(i)) : 0;
  Id before = sum_up_to_lane(own) - own;
  const auto own_warp = static_cast<int>(threadIdx.x / warp_size);
  if (lane_index() == warp_size - 1) warp_totals[own_warp] = before + own;
  __syncthreads();
  Id total = 0;
  for (int warp = 0; warp < warps; ++warp) {
    if (warp == own_warp) before += total;
    total += warp_totals[warp];
  }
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
