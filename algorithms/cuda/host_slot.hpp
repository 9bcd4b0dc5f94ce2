#pragma once

#include <sluice/algorithms/cuda/launch.hpp>

namespace sluice::on_cuda {

inline constexpr std::size_t host_slot_size = 4096;

void* host_slot_bytes();

/// A place in the host's memory, one to a thread, where a kernel can leave a result. That is
/// quicker than to copy the result back.
template <class T>
T* host_slot() {
  static_assert(sizeof(T) <= host_slot_size);
  return static_cast<T*>(host_slot_bytes());
}

/// Waits for the calling thread's kernels, and returns what they left there.
template <class T>
T await(const T* slot) {
  check(cudaStreamSynchronize(stream()), "running kernels");
  return *slot;
}

}  // namespace sluice::on_cuda
