#pragma once

#include <sluice/algorithms/kernel.hpp>

#include <cuda_runtime.h>

namespace sluice::on_cuda {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = 0xffffffff;
inline constexpr int block_threads = 256;

/// Throws Error, or OutOfMemory, unless the status is success.
void check(cudaError_t status, const char* action);

/// The calling thread's stream.
cudaStream_t stream();

/// Looks for cancellation, tells the monitor, and names what is launched meanwhile for profilers.
class KernelScope {
 public:
  KernelScope(const Kernel& kernel, Id size);
  ~KernelScope();
  KernelScope(const KernelScope&) = delete;
  KernelScope& operator=(const KernelScope&) = delete;
};

/// The number of threads that the GPU runs at once.
Id resident_threads();

__device__ inline Id thread_index() {
  return Id{blockIdx.x} * block_threads + threadIdx.x;
}

__device__ inline int lane_index() {
  return static_cast<int>(threadIdx.x % warp_size);
}

/// Starts whole blocks of threads, at least as many threads as asked for.
template <class... Parameters>
void launch(const Kernel& kernel, Id threads, void (*function)(Parameters...),
            const std::type_identity_t<Parameters>&... arguments) {
  if (threads <= 0) return;
  const KernelScope scope(kernel, threads);
  const auto blocks = static_cast<unsigned>(divide_rounding_up(threads, block_threads));
  function<<<blocks, block_threads, 0, stream()>>>(arguments...);
  check(cudaGetLastError(), kernel.name);
}

}  // namespace sluice::on_cuda
