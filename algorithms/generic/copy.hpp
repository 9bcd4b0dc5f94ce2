#pragma once

namespace sluice::SLUICE_DEVICE {

template <class View, class T>
void detail::store(const Kernel& kernel, Id size, const View& values, T* out) {
  for_each(kernel, size, [=] SLUICE_WORKLET(Id i) { out[i] = static_cast<T>(values[i]); });
}

}  // namespace sluice::SLUICE_DEVICE
