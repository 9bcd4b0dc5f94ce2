#pragma once

#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/fill.hpp>

namespace sluice::SLUICE_DEVICE {

template <class T>
Array<Id> count_bins(const Array<T>& values, const Array<T>& firsts, double bins_per_unit,
                     const BitField& counted) {
  const BinFinder<T> find_bin(firsts.host(), bins_per_unit);
  const Id row = firsts.size() + 1;
  // Runs of values take turns among several rows of counters, so that few threads meet at one.
  constexpr Id run = 4096;
  const Id rows = std::clamp<Id>(values.size() / (run + 16 * row), 1, 256);
  Array<Id> partial = filled<Id>(rows * row, 0);
  const T* in = read(values);
  const T* table = read(firsts);
  const Word* wanted = read(counted);
  Id* counters = write(partial);
  for_each("count bins", values.size(), [=] SLUICE_WORKLET(Id i) {
    if (wanted != nullptr && !test_bit(wanted, i)) return;
    atomic_add(counters[i / run % rows * row + find_bin(in[i], table)], 1);
  });

  Array<Id> counts(row);
  Id* out = write(counts);
  for_each("add up bins", row, [=] SLUICE_WORKLET(Id bin) {
    out[bin] = 0;
    for (Id index = 0; index < rows; ++index) out[bin] += counters[index * row + bin];
  });
  return counts;
}

}  // namespace sluice::SLUICE_DEVICE
