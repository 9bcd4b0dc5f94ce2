#pragma once

#include <sluice/algorithms/cpu/threads.hpp>

namespace sluice::on_cpu {

template <class Worklet>
void for_each(const Kernel& kernel, Id size, const Worklet& worklet) {
  for_each_chunk(kernel, size, [&](Id begin, Id end) {
    // The compiler keeps a local copy's captures in registers: no store can change them.
    const Worklet local = worklet;
    for (Id i = begin; i < end; ++i) local(i);
  });
}

}  // namespace sluice::on_cpu
