#pragma once

#include <sluice/algorithms/cuda/cub.hpp>

#include <cub/device/device_scan.cuh>

namespace sluice::on_cuda::detail {

template <class Keys, class In, class T, class Operator, class Equal>
void scan_runs_through(const Keys& keys, const In& input, T* out, const Operator& operation,
                       const Equal& equal) {
  const auto key = iterator_over(keys);
  const auto value = iterator_over(input);
  run_cub("inclusive scan by key", keys.size(), [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveScanByKey(
        scratch, bytes, key, value, out, cub_operator<T>(operation), keys.size(), equal, stream());
  });
}

template <class Keys, class In, class T, class Operator, class Equal>
void scan_runs_before(const Keys& keys, const In& input, T* out, const T& initial,
                      const Operator& operation, const Equal& equal) {
  const auto key = iterator_over(keys);
  const auto value = iterator_over(input);
  run_cub("exclusive scan by key", keys.size(), [&](void* scratch, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveScanByKey(scratch, bytes, key, value, out,
                                               cub_operator<T>(operation), initial, keys.size(),
                                               equal, stream());
  });
}

}  // namespace sluice::on_cuda::detail
