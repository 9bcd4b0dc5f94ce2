#pragma once

namespace sluice::SLUICE_DEVICE {

template <class Worklet>
void flip_bits(const Kernel& kernel, Id size, const Worklet& worklet, Array<Word>& words) {
  const detail::AtomicFlip flip{write(words)};
  for_each(kernel, size, [=] SLUICE_WORKLET(Id i) { worklet(i, flip); });
}

}  // namespace sluice::SLUICE_DEVICE
