#include <sluice/algorithms/classify.hpp>

#include <cstring>

// Highway compiles this file once per instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sluice/algorithms/cpu/classify.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// This comes after those.
#include <sluice/algorithms/cpu/old_highway.hpp>

HWY_BEFORE_NAMESPACE();
namespace sluice::SLUICE_DEVICE::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The bits of the first Width values.
template <std::size_t Width, class T>
HWY_INLINE Word classify_word(const T* values, Interval<T> interval) {
  const hn::CappedTag<T, Width> tag;
  const auto low = hn::Set(tag, interval.low);
  const auto high = hn::Set(tag, interval.high);
  const auto inside = [&](std::size_t first) HWY_ATTR {
    const auto vector = hn::LoadU(tag, values + first);
    return hn::And(hn::Ge(vector, low), hn::Le(vector, high));
  };
  const std::size_t lanes = hn::Lanes(tag);
  Word word = 0;
#if HWY_TARGET == HWY_AVX2 && (HWY_MAJOR > 1 || HWY_MINOR > 0)
  if constexpr (sizeof(T) == 2) {
    // AVX2 takes the bits of 16-bit lanes with an instruction that some processors only emulate.
    const hn::Repartition<std::int8_t, decltype(tag)> bytes;
    for (std::size_t bit = 0; bit < Width; bit += 2 * lanes) {
      word |= hn::BitsFromMask(
                  bytes, hn::OrderedDemote2MasksTo(bytes, tag, inside(bit), inside(bit + lanes)))
              << bit;
    }
    return word;
  }
#endif
  HWY_UNROLL(16)
  for (std::size_t bit = 0; bit < Width; bit += lanes)
    word |= hn::BitsFromMask(tag, inside(bit)) << bit;
  return word;
}

template <class T>
HWY_INLINE void classify_run(const T* values, const RowLayout& layout,
                             const IntervalTests<T>& tests, Id index) {
  const RowLayout::Run run = layout.run(index);
  const T* source = values + run.first;
  // A short run is read with what follows it, unless that lies past the array.
  std::array<T, word_bits> last_values;
  if (HWY_UNLIKELY(run.first + word_bits > layout.item_count())) {
    last_values = {};
    std::memcpy(last_values.data(), source, run.size * sizeof(T));
    source = last_values.data();
  }
  const Word in_run = ~Word{0} >> (word_bits - run.size);
  for (int test = 0; test < tests.count; ++test) {
    const Interval<T> interval = tests.intervals[test];
    tests.words[test][index] =
        in_run & (run.size <= word_bits / 2 ? classify_word<word_bits / 2>(source, interval)
                                            : classify_word<word_bits>(source, interval));
  }
}

template <class T>
void classify_words(const T* values, RowLayout layout, const IntervalTests<T>& tests,
                    const Id* listed, Id begin, Id end) {
  if (listed != nullptr) {
    constexpr Id words_ahead = 32 / sizeof(T);
    for (Id i = begin; i < end; ++i) {
      const T* ahead = values + layout.run(listed[std::min(i + words_ahead, end - 1)]).first;
      for (Id item = 0; item < word_bits; item += 64 / sizeof(T)) hwy::Prefetch(ahead + item);
      classify_run(values, layout, tests, listed[i]);
    }
    return;
  }
  // A core reads several streams at once a third faster than it reads one.
  constexpr Id streams = 4;
  const Id length = divide_rounding_up(end - begin, streams);
  for (Id first = begin; first < begin + length; ++first) {
    for (Id index = first; index < end; index += length) classify_run(values, layout, tests, index);
  }
}

}  // namespace sluice::SLUICE_DEVICE::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice::SLUICE_DEVICE {

template <class T>
void classify(const Array<T>& values, const RowLayout& layout,
              std::span<const Interval<T>> intervals, std::span<BitField> results,
              const Array<Id>& only_words) {
  const IntervalTests<T> tests(intervals, results, cpu());
  const T* in = read(values);
  const Id* listed = read(only_words);
  const Id count = listed != nullptr ? only_words.size() : layout.word_count();
  for_each_chunk({"classify", 2048}, count, [&](Id begin, Id end) {
    HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(classify_words<T>)(in, layout, tests, listed, begin, end);
  });
}

#define SLUICE_INSTANTIATE(T)                                                             \
  template void classify(const Array<T>&, const RowLayout&, std::span<const Interval<T>>, \
                         std::span<BitField>, const Array<Id>&)
SLUICE_FOR_EACH_VALUE_TYPE(SLUICE_INSTANTIATE);

}  // namespace sluice::SLUICE_DEVICE
#endif
