#include <sluice/algorithms/classify.hpp>

#include <cstring>

// Highway compiles this file once per instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sluice/algorithms/cpu/classify.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sluice::on_cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
HWY_INLINE Word classify_word(const T* values, Interval<T> interval) {
  const hn::CappedTag<T, word_bits> tag;
  const auto low = hn::Set(tag, interval.low);
  const auto high = hn::Set(tag, interval.high);
  Word word = 0;
  HWY_UNROLL(16)
  for (std::size_t bit = 0; bit < word_bits; bit += hn::Lanes(tag)) {
    const auto vector = hn::LoadU(tag, values + bit);
    word |= hn::BitsFromMask(tag, hn::And(hn::Ge(vector, low), hn::Le(vector, high))) << bit;
  }
  return word;
}

template <class T>
void classify_words(const T* values, const RowLayout& layout, const IntervalTests<T>& tests,
                    const Id* listed, Id begin, Id end) {
  // The hardware's prefetcher stops at each page, and cannot follow a list at all.
  constexpr Id words_ahead = 32 / sizeof(T);
  std::array<T, word_bits> last_values{};
  for (Id i = begin; i < end; ++i) {
    const Id index = listed != nullptr ? listed[i] : i;
    const RowLayout::Run run = layout.run(index);
    const T* source = values + run.first;
    if (i + words_ahead < end) {
      const Id ahead = listed != nullptr ? layout.run(listed[i + words_ahead]).first
                                         : run.first + words_ahead * run.size;
      for (Id item = 0; item < word_bits; item += 64 / sizeof(T))
        hwy::Prefetch(values + ahead + item);
    }
    // A short run is read with what follows it, unless that lies past the array.
    if (run.first + word_bits > layout.item_count()) {
      std::memcpy(last_values.data(), source, run.size * sizeof(T));
      source = last_values.data();
    }
    const Word in_run = first_bits(run.size);
    for (int test = 0; test < tests.count; ++test) {
      tests.words[test][index] = classify_word(source, tests.intervals[test]) & in_run;
    }
  }
}

}  // namespace sluice::on_cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice::on_cpu {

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

}  // namespace sluice::on_cpu
#endif
