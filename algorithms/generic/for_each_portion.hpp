#pragma once

namespace sluice::SLUICE_DEVICE {

inline constexpr bool portions_are_single = false;

template <class Pieces, class Worklet>
void for_each_portion(const Kernel& kernel, Id size, const Pieces&, const Worklet& worklet) {
  for_each(kernel, size, [=] SLUICE_WORKLET(Id i) { worklet(i, ~Word{0}); });
}

}  // namespace sluice::SLUICE_DEVICE
