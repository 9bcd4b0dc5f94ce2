#pragma once

#include <sluice/algorithms/cuda/warp.hpp>

namespace sluice::on_cuda {

inline constexpr bool portions_are_single = true;

/// Such worklets are long, and left alone would take so many registers that few warps run at once.
inline constexpr int portion_blocks_at_once = 3;

template <class Pieces, class Worklet>
__global__ void __launch_bounds__(block_threads, portion_blocks_at_once)
    portions_kernel(Id size, const __grid_constant__ Pieces pieces,
                    const __grid_constant__ Worklet worklet) {
  const Id item = thread_index();
  const Id first_item = item - lane_index();
  deal_set_bits(item < size ? pieces(item) : 0,
                [&](int holder, Word bit, int) { worklet(first_item + holder, bit); });
}

template <class Pieces, class Worklet>
void for_each_portion(const Kernel& kernel, Id size, const Pieces& pieces, const Worklet& worklet) {
  launch(kernel, size, portions_kernel<Pieces, Worklet>, size, pieces, worklet);
}

}  // namespace sluice::on_cuda
