#pragma once

namespace sluice::SLUICE_DEVICE {

inline LaunchShape default_shape() {
  const int block_size = is_gpu ? 256 : 1;
  return {divide_rounding_up(resident_threads(), block_size), block_size};
}

template <class Worklet>
void detail::for_each_in_shape(const Kernel& kernel, LaunchShape shape, Id size,
                               const Worklet& worklet) {
  const Id threads = shape.blocks * (is_gpu ? shape.block_size : 1);
  const Id share = divide_rounding_up(size, threads);
  for_each({kernel.name, 1}, threads, [=] SLUICE_WORKLET(Id thread) {
    const Id end = is_gpu ? size : std::min((thread + 1) * share, size);
    for (Id i = is_gpu ? thread : thread * share; i < end; i += is_gpu ? threads : 1) worklet(i);
  });
}

}  // namespace sluice::SLUICE_DEVICE
