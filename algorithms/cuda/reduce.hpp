#pragma once

#include <sluice/algorithms/cuda/cub.hpp>

#include <cub/device/device_reduce.cuh>

namespace sluice::on_cuda {

template <class In, class T, class Operator>
T detail::reduce_values(const Kernel& kernel, const In& input, const T& initial,
                        const Operator& operation) {
  const auto values = iterator_over(input);
  T* total = host_slot<T>();
  run_cub(kernel, input.size(), [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceReduce::Reduce(scratch, bytes, values, total, input.size(),
                                     cub_operator<T>(operation), initial, stream());
  });
  return await(total);
}

}  // namespace sluice::on_cuda
