#pragma once

#include <sluice/algorithms/cuda/launch.hpp>

namespace sluice::on_cuda {

template <class Worklet>
__global__ void __launch_bounds__(block_threads)
    for_each_kernel(Id size, const __grid_constant__ Worklet worklet) {
  if (const Id i = thread_index(); i < size) worklet(i);
}

template <class Worklet>
void for_each(const Kernel& kernel, Id size, const Worklet& worklet) {
  launch(kernel, size, for_each_kernel<Worklet>, size, worklet);
}

}  // namespace sluice::on_cuda
