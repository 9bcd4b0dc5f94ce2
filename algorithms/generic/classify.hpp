#pragma once

namespace sluice::SLUICE_DEVICE {

template <class T>
void classify(const Array<T>& values, const RowLayout& layout,
              std::span<const Interval<T>> intervals, std::span<BitField> results,
              const Array<Id>& only_words) {
  const IntervalTests<T> tests(intervals, results, this_device());
  const T* in = read(values);
  const Id* listed = read(only_words);
  const Id count = listed ? only_words.size() : layout.word_count();
  for_each({"classify", 256}, count, [=] SLUICE_WORKLET(Id i) {
    const Id index = listed ? listed[i] : i;
    const RowLayout::Run run = layout.run(index);
    for (int test = 0; test < tests.count; ++test) {
      const Interval<T> interval = tests.intervals[test];
      Word word = 0;
      for (int bit = 0; bit < run.size; ++bit) {
        word |= Word{interval.contains(in[run.first + bit])} << bit;
      }
      tests.words[test][index] = word;
    }
  });
}

}  // namespace sluice::SLUICE_DEVICE
