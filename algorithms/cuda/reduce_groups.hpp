#pragma once

#include <sluice/algorithms/cuda/warp.hpp>

namespace sluice::on_cuda {

struct Share {
  int first;
  static constexpr int stride = warp_size;
};

template <class T, class Worklet, class Combine>
__global__ void __launch_bounds__(block_threads)
    reduce_groups_kernel(Id groups, const __grid_constant__ Worklet worklet, Combine combine,
                         T* results) {
  const Id group = thread_index() / warp_size;
  if (group >= groups) return;
  const T result = combine_lanes<T>(worklet(group, Share{lane_index()}), combine);
  if (lane_index() == 0) results[group] = result;
}

template <class T, class Worklet, class Combine>
Array<T> reduce_groups(const Kernel& kernel, Id groups, const Worklet& worklet, Combine combine) {
  Array<T> results(groups);
  launch(kernel, groups * warp_size, reduce_groups_kernel<T, Worklet, Combine>, groups, worklet,
         combine, write(results));
  return results;
}

}  // namespace sluice::on_cuda
