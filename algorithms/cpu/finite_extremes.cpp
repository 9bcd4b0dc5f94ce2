#include <sluice/algorithms/cpu/value_runs.hpp>
#include <sluice/algorithms/finite_extremes.hpp>
#include <sluice/algorithms/for_each.hpp>

#include <mutex>

// Highway compiles this file once per instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sluice/algorithms/cpu/finite_extremes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// This comes after those.
#include <sluice/algorithms/cpu/old_highway.hpp>

HWY_BEFORE_NAMESPACE();
namespace sluice::SLUICE_DEVICE::HWY_NAMESPACE {

template <class T>
void extremes_of_runs(const ValueRuns<T>& runs, Id begin, Id end, Extremes<T>& result) {
  // Each place in a run has its own extremes, so that no place waits for another.
  std::array<T, word_bits> mins;
  std::array<T, word_bits> maxes;
  Extremes<T> all;
  mins.fill(all.min);
  maxes.fill(all.max);
  for (Id index = begin; index < end; ++index) {
    const auto [values, counted] = runs[index];
    if (counted != ~Word{0}) {
      for (const auto entry : SetBits(counted, 0)) all.add(values[entry.bit]);
      continue;
    }
    for (int place = 0; place < word_bits; ++place) {
      Extremes<T> extremes{mins[place], maxes[place]};
      extremes.add(values[place]);
      mins[place] = extremes.min;
      maxes[place] = extremes.max;
    }
  }
  for (int place = 0; place < word_bits; ++place) all.add(Extremes<T>{mins[place], maxes[place]});
  result = all;
}

}  // namespace sluice::SLUICE_DEVICE::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice::SLUICE_DEVICE {

template <class T>
Extremes<T> finite_extremes(const Array<T>& values, const BitField& counted) {
  const ValueRuns<T> runs(read(values), values.size(), read(counted));
  Extremes<T> all;
  std::mutex mutex;
  for_each_chunk({"finite extremes", 8192 / sizeof(T)}, runs.count(), [&](Id begin, Id end) {
    Extremes<T> of_chunk;
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(extremes_of_runs<T>)(runs, begin, end, of_chunk);
    const std::scoped_lock lock(mutex);
    all.add(of_chunk);
  });
  return all;
}

#define SLUICE_INSTANTIATE(T) template Extremes<T> finite_extremes(const Array<T>&, const BitField&)
SLUICE_FOR_EACH_VALUE_TYPE(SLUICE_INSTANTIATE);

}  // namespace sluice::SLUICE_DEVICE
#endif
