#pragma once

#include <sluice/algorithms/cuda/stream_values.hpp>

namespace sluice::on_cuda {
namespace detail {

template <class T>
__global__ void __launch_bounds__(block_threads)
    extremes_kernel(const T* values, Id size, const Word* counted, Extremes<T>* of_blocks) {
  Extremes<T> own;
  stream_values<false>(values, size, counted, [&](T value) { own.add(value); });

  __shared__ T mins[block_threads];
  __shared__ T maxes[block_threads];
  const unsigned thread = threadIdx.x;
  for (unsigned half = block_threads / 2; half > 0; half /= 2) {
    if (thread >= half && thread < 2 * half) {
      mins[thread] = own.min;
      maxes[thread] = own.max;
    }
    __syncthreads();
    if (thread < half) own.add(Extremes<T>{mins[thread + half], maxes[thread + half]});
  }
  if (thread == 0) of_blocks[blockIdx.x] = own;
}

}  // namespace detail

template <class T>
Extremes<T> finite_extremes(const Array<T>& values, const BitField& counted) {
  Array<Extremes<T>> of_blocks(streaming_blocks<T>(values.size(), detail::extremes_kernel<T>));
  launch("finite extremes", of_blocks.size() * block_threads, detail::extremes_kernel<T>,
         read(values), values.size(), read(counted), write(of_blocks));
  Extremes<T> all;
  for (const Extremes<T>& extremes : of_blocks.host()) all.add(extremes);
  return all;
}

}  // namespace sluice::on_cuda
