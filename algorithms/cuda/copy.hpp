#pragma once

#include <sluice/algorithms/cuda/launch.hpp>

namespace sluice::on_cuda::detail {

/// A thread loads all of its values before it stores one, or too few loads would be in flight.
template <int batch, class View, class T>
__global__ void __launch_bounds__(block_threads)
    store_kernel(Id size, const __grid_constant__ View values, T* out) {
  const Id first = Id{blockIdx.x} * (batch * block_threads) + threadIdx.x;
  if (first + (batch - 1) * block_threads >= size) {
#pragma unroll 1
    for (Id i = first; i < size; i += block_threads) out[i] = static_cast<T>(values[i]);
    return;
  }
  T held[batch];
#pragma unroll
  for (int k = 0; k < batch; ++k) held[k] = static_cast<T>(values[first + k * block_threads]);
#pragma unroll
  for (int k = 0; k < batch; ++k) out[first + k * block_threads] = held[k];
}

template <class View, class T>
void store(const Kernel& kernel, Id size, const View& values, T* out) {
  constexpr int batch = std::clamp<int>(16 / sizeof(T), 1, 8);
  launch(kernel, divide_rounding_up(size, batch), store_kernel<batch, View, T>, size, values, out);
}

}  // namespace sluice::on_cuda::detail
