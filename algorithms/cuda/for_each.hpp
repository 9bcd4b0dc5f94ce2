#pragma once

#include <sluice/algorithms/cuda/launch_blocks.hpp>

namespace sluice::on_cuda {

template <class Worklet>
__global__ void __launch_bounds__(block_threads)
    for_each_kernel(Id size, int items_per_block, const __grid_constant__ Worklet worklet) {
  const Id first = Id{blockIdx.x} * items_per_block;
#pragma unroll 1
  for (int item = threadIdx.x; item < items_per_block && first + item < size;
       item += block_threads) {
    worklet(first + item);
  }
}

template <class Worklet>
void for_each(const Kernel& kernel, Id size, const Worklet& worklet) {
  if (size <= 0) return;
  // With many times more blocks than run at once, starting them is what limits a light worklet.
  const Id items_per_thread = std::clamp<Id>(size / (16 * resident_threads()), 1, 4);
  const int items_per_block = static_cast<int>(items_per_thread) * block_threads;
  launch_blocks(kernel, size, divide_rounding_up(size, items_per_block), block_threads,
                for_each_kernel<Worklet>, size, items_per_block, worklet);
}

}  // namespace sluice::on_cuda
