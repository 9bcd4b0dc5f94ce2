#pragma once

#include <sluice/algorithms/cuda/launch.hpp>
#include <sluice/algorithms/error.hpp>

#include <algorithm>
#include <string>

namespace sluice::on_cuda {

/// Starts blocks of any size; as many as asked for, or as a grid holds. Throws Error if the GPU
/// cannot run this kernel in blocks so large.
template <class... Parameters>
void launch_blocks(const Kernel& kernel, Id size, Id blocks, Id block_size,
                   void (*function)(Parameters...),
                   const std::type_identity_t<Parameters>&... arguments) {
  if (block_size > block_threads) {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, function), kernel.name);
    if (block_size > attributes.maxThreadsPerBlock) {
      throw Error("the GPU cannot run " + std::string(kernel.name) + " in tiles or blocks of " +
                  std::to_string(block_size) + " threads; the most is " +
                  std::to_string(attributes.maxThreadsPerBlock));
    }
  }
  const KernelScope scope(kernel, size);
  const auto grid = static_cast<unsigned>(std::min<Id>(blocks, INT32_MAX));
  function<<<grid, static_cast<unsigned>(block_size), 0, stream()>>>(arguments...);
  check(cudaGetLastError(), kernel.name);
}

}  // namespace sluice::on_cuda
