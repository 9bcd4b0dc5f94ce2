#pragma once

#include <sluice/algorithms/cuda/launch.hpp>

#include <memory>

namespace sluice::on_cuda {

/// Reads the GPU's own clock, so starting it does not wait.
class Timer {
 public:
  double milliseconds() const {
    const Event end = record();
    float taken = 0;
    check(cudaEventSynchronize(end.get()), "running kernels");
    check(cudaEventElapsedTime(&taken, start_.get(), end.get()), "timing");
    return taken;
  }

 private:
  using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

  static Event record() {
    cudaEvent_t handle = nullptr;
    check(cudaEventCreate(&handle), "timing");
    Event event(handle, cudaEventDestroy);
    check(cudaEventRecord(handle, stream()), "timing");
    return event;
  }

  Event start_ = record();
};

}  // namespace sluice::on_cuda
