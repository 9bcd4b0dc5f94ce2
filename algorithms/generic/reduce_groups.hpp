#pragma once

namespace sluice::SLUICE_DEVICE {

struct Share {
  static constexpr int first = 0;
  static constexpr int stride = 1;
};

template <class T, class Worklet, class Combine>
Array<T> reduce_groups(const Kernel& kernel, Id groups, const Worklet& worklet, Combine) {
  Array<T> results(groups);
  T* out = write(results);
  for_each(kernel, groups, [=] SLUICE_WORKLET(Id group) { out[group] = worklet(group, Share{}); });
  return results;
}

}  // namespace sluice::SLUICE_DEVICE
