#pragma once

#include <sluice/algorithms/for_each.hpp>

namespace sluice::SLUICE_DEVICE {

template <class T>
Extremes<T> finite_extremes(const Array<T>& values, const BitField& counted) {
  constexpr Id run = 1024;
  const Id size = values.size();
  Array<Extremes<T>> of_runs(divide_rounding_up(size, run));
  const T* in = read(values);
  const Word* wanted = read(counted);
  Extremes<T>* out = write(of_runs);
  for_each({"finite extremes", 16}, of_runs.size(), [=] SLUICE_WORKLET(Id index) {
    Extremes<T> extremes;
    for (Id i = index * run; i < std::min(size, (index + 1) * run); ++i) {
      if (wanted == nullptr || test_bit(wanted, i)) extremes.add(in[i]);
    }
    out[index] = extremes;
  });
  Extremes<T> all;
  for (const Extremes<T>& extremes : of_runs.host()) all.add(extremes);
  return all;
}

}  // namespace sluice::SLUICE_DEVICE
