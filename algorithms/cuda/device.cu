#include <sluice/algorithms/cuda/host_slot.hpp>
#include <sluice/algorithms/cuda/launch.hpp>
#include <sluice/algorithms/device.hpp>
#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/monitor.hpp>

#include <nvtx3/nvToolsExt.h>

#include <algorithm>
#include <memory>
#include <string>

namespace sluice::on_cuda {
namespace {

int gpu_attribute(cudaDeviceAttr attribute) {
  int gpu = 0;
  int value = 0;
  check(cudaGetDevice(&gpu), "finding the GPU");
  check(cudaDeviceGetAttribute(&value, attribute, gpu), "describing the GPU");
  return value;
}

/// A stream-ordered pool of our own, so that a host program's settings are left alone.
class CudaMemory final : public Memory {
 public:
  CudaMemory() {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    check(cudaGetDevice(&properties.location.id), "finding the GPU");
    check(cudaMemPoolCreate(&pool_, &properties), "creating a memory pool");
    std::uint64_t keep_everything = UINT64_MAX;
    check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keep_everything),
          "creating a memory pool");
  }

  void* allocate(std::size_t bytes) override {
    void* data = nullptr;
    check(cudaMallocFromPoolAsync(&data, std::max<std::size_t>(bytes, 1), pool_, stream()),
          "allocating an array");
    return data;
  }

  void release(void* data, std::size_t) noexcept override { cudaFreeAsync(data, stream()); }

  void copy_from_host(void* target, const void* source, std::size_t bytes) override {
    copy(target, source, bytes, cudaMemcpyHostToDevice);
  }

  void copy_to_host(void* target, const void* source, std::size_t bytes) override {
    copy(target, source, bytes, cudaMemcpyDeviceToHost);
  }

 private:
  static void copy(void* target, const void* source, std::size_t bytes, cudaMemcpyKind direction) {
    check(cudaMemcpyAsync(target, source, bytes, direction, stream()), "copying an array");
    check(cudaStreamSynchronize(stream()), "copying an array");
  }

  cudaMemPool_t pool_ = nullptr;
};

class CudaDevice final : public Device {
 public:
  std::string_view name() const override { return "cuda"; }

  std::string description() const override {
    int gpu = 0;
    cudaDeviceProp properties{};
    check(cudaGetDevice(&gpu), "finding the GPU");
    check(cudaGetDeviceProperties(&properties, gpu), "describing the GPU");
    return std::string(properties.name) + ", " + std::to_string(properties.totalGlobalMem >> 30) +
           " GiB";
  }

  Memory& memory() const override { return memory_; }
  void synchronize() const override { check(cudaStreamSynchronize(stream()), "running kernels"); }

 private:
  mutable CudaMemory memory_;
};

}  // namespace

void check(cudaError_t status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears it, or the next launch would seem to fail.
  if (status == cudaErrorMemoryAllocation) {
    throw OutOfMemory(std::string("the GPU is out of memory (") + action + ")");
  }
  throw Error(std::string("CUDA failed (") + action + "): " + cudaGetErrorString(status));
}

cudaStream_t stream() {
  return cudaStreamPerThread;
}

KernelScope::KernelScope(const Kernel& kernel, Id size) {
  check_cancelled();
  current_monitor().step_started(kernel.name, size);
  nvtxRangePushA(kernel.name);
}

KernelScope::~KernelScope() {
  nvtxRangePop();
}

Id resident_threads() {
  static const Id threads = Id{gpu_attribute(cudaDevAttrMultiProcessorCount)} *
                            gpu_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
  return threads;
}

void* host_slot_bytes() {
  thread_local const std::unique_ptr<void, decltype(&cudaFreeHost)> slot(
      [] {
        void* bytes = nullptr;
        check(cudaHostAlloc(&bytes, host_slot_size, cudaHostAllocMapped), "pinning memory");
        return bytes;
      }(),
      cudaFreeHost);
  return slot.get();
}

}  // namespace sluice::on_cuda

const sluice::Device* sluice_start_device() {
  int gpus = 0;
  if (cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    throw sluice::Error("no NVIDIA GPU with a driver for CUDA " +
                        std::to_string(CUDART_VERSION / 1000) + " was found");
  }
  // Never destroyed: static arrays are released after it would be.
  return new sluice::on_cuda::CudaDevice;
}
