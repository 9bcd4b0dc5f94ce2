#include <sluice/algorithms/count_bins.hpp>
#include <sluice/algorithms/cpu/value_runs.hpp>
#include <sluice/algorithms/fill.hpp>

#include <mutex>
#include <vector>

// Highway compiles this file once per instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sluice/algorithms/cpu/count_bins.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// This comes after those.
#include <sluice/algorithms/cpu/old_highway.hpp>

HWY_BEFORE_NAMESPACE();
namespace sluice::SLUICE_DEVICE::HWY_NAMESPACE {

/// Neighbouring values tend to share a bin, and an increment waits for the one before it. So they
/// take turns among this many copies of the counters.
constexpr int copies = 8;

template <class T>
HWY_INLINE void find_bins(const BinFinder<T>& finder, const T* firsts, const T* values,
                          std::array<int, word_bits>& bins) {
  int doubts = 0;
  for (int place = 0; place < word_bits; ++place) {
    const auto position = finder.position(values[place]);
    bins[place] = static_cast<int>(position);
    doubts |= static_cast<int>(finder.is_doubtful(values[place], position));
  }
  if (doubts == 0) return;
  for (int place = 0; place < word_bits; ++place) {
    bins[place] = finder.settle(values[place], bins[place], firsts);
  }
}

/// `stride` is the distance between the copies of a counter, which is 0 where there is only one.
template <class T>
void count_runs(const ValueRuns<T>& runs, Id begin, Id end, BinFinder<T> finder, const T* firsts,
                std::uint32_t* counters, Id stride) {
  for (Id index = begin; index < end; ++index) {
    const auto [values, counted] = runs[index];
    if (counted == 0) continue;
    std::array<int, word_bits> bins;
    find_bins(finder, firsts, values, bins);
    if (counted != ~Word{0}) {
      for (const auto entry : SetBits(counted, 0)) {
        ++counters[entry.bit % copies * stride + bins[entry.bit]];
      }
      continue;
    }
    for (int place = 0; place < word_bits; place += copies) {
      for (int copy = 0; copy < copies; ++copy) ++counters[copy * stride + bins[place + copy]];
    }
  }
}

}  // namespace sluice::SLUICE_DEVICE::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice::SLUICE_DEVICE {

template <class T>
Array<Id> count_bins(const Array<T>& values, const Array<T>& firsts, double bins_per_unit,
                     const BitField& counted) {
  constexpr Id most_copied_bins = 2048;
  const ValueRuns<T> runs(read(values), values.size(), read(counted));
  const BinFinder<T> finder(firsts.host(), bins_per_unit);
  const Id bins = firsts.size() + 1;
  const Id copies = bins <= most_copied_bins ? HWY_NAMESPACE::copies : 1;
  Array<Id> counts = filled<Id>(bins, 0);
  Id* totals = write(counts);
  std::mutex mutex;
  // A chunk has several values per counter, and far fewer than 2^32 in all.
  const Id grain = std::clamp<Id>(words_for(8 * bins), 512, 1 << 19);
  for_each_chunk({"count bins", grain}, runs.count(), [&](Id begin, Id end) {
    std::vector<std::uint32_t> counters(copies * bins);
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(count_runs<T>)
    (runs, begin, end, finder, read(firsts), counters.data(), copies > 1 ? bins : 0);
    const std::scoped_lock lock(mutex);
    for (Id copy = 0; copy < copies; ++copy) {
      for (Id bin = 0; bin < bins; ++bin) totals[bin] += counters[copy * bins + bin];
    }
  });
  return counts;
}

#define SLUICE_INSTANTIATE(T) \
  template Array<Id> count_bins(const Array<T>&, const Array<T>&, double, const BitField&)
SLUICE_FOR_EACH_VALUE_TYPE(SLUICE_INSTANTIATE);

}  // namespace sluice::SLUICE_DEVICE
#endif
