#pragma once

// for_each with a say in how the items are shared out.

#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/for_each.hpp>
#include <sluice/algorithms/grid_tuner.hpp>
#include <sluice/algorithms/timer.hpp>

#include <string>

namespace sluice {

/// On a GPU, blocks of threads that stride through the items. On the host each block is a run of
/// items for one thread, and `block_size` has no effect.
struct LaunchShape {
  Id blocks = 1;
  int block_size = 1;
};

}  // namespace sluice

namespace sluice::SLUICE_DEVICE {

/// A shape that just fills the device, from its properties.
inline LaunchShape default_shape();

namespace detail {
template <class Worklet>
void for_each_in_shape(const Kernel& kernel, LaunchShape shape, Id size, const Worklet& worklet);
}  // namespace detail

/// As for_each, in the given shape. Throws Error for one that the device cannot run.
template <class Worklet>
void for_each(const Kernel& kernel, LaunchShape shape, Id size, const Worklet& worklet) {
  if (shape.blocks < 1 || shape.block_size < 1) {
    throw Error(std::string(kernel.name) + " needs at least one block of at least one thread");
  }
  if (size <= 0) return;
  shape.blocks = std::min(shape.blocks, is_gpu ? divide_rounding_up(size, shape.block_size) : size);
  detail::for_each_in_shape(kernel, shape, size, worklet);
}

/// As for_each, in the shape that `tuner` finds. Each launch is waited for until it has settled.
template <class Worklet>
void for_each(const Kernel& kernel, GridTuner& tuner, Id size, const Worklet& worklet) {
  const Id multiple = tuner.multiple();
  LaunchShape shape = default_shape();
  shape.blocks *= multiple;
  if (tuner.is_settled() || size <= 0) return for_each(kernel, shape, size, worklet);
  const Timer timer;
  for_each(kernel, shape, size, worklet);
  tuner.record(multiple, timer.milliseconds() / static_cast<double>(size));
}

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(launch_shape.hpp))
#include SLUICE_BACK_END(launch_shape.hpp)
#else
#include <sluice/algorithms/generic/launch_shape.hpp>
#endif
