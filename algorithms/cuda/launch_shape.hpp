#pragma once

#include <sluice/algorithms/cuda/launch_blocks.hpp>

namespace sluice::on_cuda {

inline LaunchShape default_shape() {
  return {resident_threads() / block_threads, block_threads};
}

template <class Worklet>
__global__ void striding_kernel(Id size, const __grid_constant__ Worklet worklet) {
  const Id threads = Id{gridDim.x} * blockDim.x;
  for (Id i = Id{blockIdx.x} * blockDim.x + threadIdx.x; i < size; i += threads) worklet(i);
}

template <class Worklet>
void detail::for_each_in_shape(const Kernel& kernel, LaunchShape shape, Id size,
                               const Worklet& worklet) {
  launch_blocks(kernel, size, shape.blocks, shape.block_size, striding_kernel<Worklet>, size,
                worklet);
}

}  // namespace sluice::on_cuda
