#pragma once

#include <sluice/algorithms/kokkos/space.hpp>

namespace sluice::on_kokkos {

static_assert(is_gpu != runs_on_host, "this compiler or this Kokkos space is not supported");

template <class Worklet>
void for_each(const Kernel& kernel, Id size, const Worklet& worklet) {
  if (size <= 0) return;
  if constexpr (runs_on_host) {
    for_each_chunk(kernel, size, [&](Id begin, Id end) {
      // The compiler keeps a local copy's captures in registers: no store can change them.
      const Worklet local = worklet;
      for (Id i = begin; i < end; ++i) local(i);
    });
  } else {
    const KernelScope scope(kernel, size);
    Kokkos::parallel_for(kernel.name, Range(0, size), worklet);
  }
}

}  // namespace sluice::on_kokkos
