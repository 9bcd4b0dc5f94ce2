#pragma once

#include <sluice/algorithms/cuda/cub.hpp>

#include <cub/device/device_scan.cuh>

namespace sluice::on_cuda::detail {

template <class View, class T>
__global__ void fetch_kernel(const View values, Id index, T* result) {
  *result = values[index];
}

template <class T, class Operator>
__global__ void combine_kernel(const T* left, const T* right, const Operator operation, T* result) {
  *result = operation(*left, *right);
}

template <class In, class T, class Operator>
T scan_through(const In& input, Array<T>& output, const Operator& operation) {
  const Id size = input.size();
  const auto values = iterator_over(input);
  T* out = write(output);
  run_cub("inclusive scan", size, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveScan(scratch, bytes, values, out, cub_operator<T>(operation),
                                          size, stream());
  });
  T* total = host_slot<T>();
  fetch_kernel<<<1, 1, 0, stream()>>>(out, size - 1, total);
  check(cudaGetLastError(), "inclusive scan");
  return await(total);
}

template <class In, class T, class Operator>
T scan_before(const In& input, Array<T>& output, const T& initial, const Operator& operation) {
  const Id size = input.size();
  const auto values = iterator_over(input);
  const auto combine = cub_operator<T>(operation);
  T* out = write(output);
  // The total needs the last value, which a scan in place overwrites.
  Array<T> last(1);
  fetch_kernel<<<1, 1, 0, stream()>>>(read(input), size - 1, write(last));
  run_cub("exclusive scan", size, [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveScan(scratch, bytes, values, out, combine, initial, size,
                                          stream());
  });
  T* total = host_slot<T>();
  combine_kernel<T><<<1, 1, 0, stream()>>>(out + size - 1, read(last), combine, total);
  check(cudaGetLastError(), "exclusive scan");
  return await(total);
}

}  // namespace sluice::on_cuda::detail
