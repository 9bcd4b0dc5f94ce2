#pragma once

// A kernel file is compiled once per device. Its code stands in `namespace sluice::SLUICE_DEVICE`,
// where the primitives are those of the device being compiled for.

#include <sluice/algorithms/array.hpp>
#include <sluice/algorithms/device_function.hpp>
#include <sluice/algorithms/kernel.hpp>

// SLUICE_BACK_END(file) names the device's own version of a primitive. Where a device has no such
// file, the one in generic/ serves.
// clang-format off
#if defined(SLUICE_COMPILING_FOR_CUDA)
#define SLUICE_DEVICE on_cuda
#define SLUICE_DEVICE_NAME "cuda"
#define SLUICE_BACK_END(file) <sluice/algorithms/cuda/file>
#elif defined(SLUICE_COMPILING_FOR_KOKKOS)
#define SLUICE_DEVICE on_kokkos
#define SLUICE_DEVICE_NAME "kokkos"
#define SLUICE_BACK_END(file) <sluice/algorithms/kokkos/file>
#else
#define SLUICE_DEVICE on_cpu
#define SLUICE_DEVICE_NAME "cpu"
#define SLUICE_BACK_END(file) <sluice/algorithms/cpu/file>
#endif
// clang-format on

/// Makes `function` the body of a DeviceFunction on the device being compiled for.
#define SLUICE_IMPLEMENT(device_function, function)                     \
  [[maybe_unused]] static const bool device_function##_is_implemented = \
      (device_function).implement(SLUICE_DEVICE_NAME, function)

namespace sluice::SLUICE_DEVICE {

/// A GPU wants many small worklets, and a CPU few large ones. No result may depend on this.
#ifdef SLUICE_COMPILING_FOR_GPU
inline constexpr bool is_gpu = true;
#else
inline constexpr bool is_gpu = false;
#endif

inline const Device& this_device() {
  static const Device& device = find_device(SLUICE_DEVICE_NAME);
  return device;
}

/// What a worklet captures in order to read an array, or a structure of arrays. It is valid while
/// `source` lives.
template <class Source>
auto read(const Source& source) -> decltype(source.read(this_device())) {
  return source.read(this_device());
}

/// The same in order to write, or to read and write.
template <class Target>
auto write(Target&& target) -> decltype(target.write(this_device())) {
  return target.write(this_device());
}

}  // namespace sluice::SLUICE_DEVICE
