#include <sluice/algorithms/classify.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>

#include "kernel_test.hpp"

#include <cmath>

namespace sluice::SLUICE_DEVICE {
namespace {

using namespace testing;

template <class T>
void expect_classified(const std::vector<T>& values, Id row_length,
                       const std::vector<Id>& only_words) {
  const RowLayout layout(row_length, std::ssize(values) / row_length);
  const std::array<Interval<T>, 2> intervals{{{20, 70}, {5, 4}}};
  constexpr Word untouched = 0x1234;
  std::array results{filled(layout.word_count(), untouched),
                     filled(layout.word_count(), untouched)};
  classify<T>(array_of(values), layout, intervals, results, array_of(only_words));
  for (std::size_t test = 0; test < intervals.size(); ++test) {
    std::vector<Word> all(layout.word_count());
    for (Id i = 0; i < std::ssize(values); ++i) {
      const Id column = i % row_length;
      const bool is_inside = values[i] >= intervals[test].low && values[i] <= intervals[test].high;
      all[i / row_length * layout.words_per_row() + column / 64] |= Word{is_inside} << column % 64;
    }
    std::vector<Word> listed(all.size(), untouched);
    for (const Id word : only_words) listed[word] = all[word];
    EXPECT_TRUE(holds(results[test], only_words.empty() ? all : listed));
  }
}

KERNEL_TEST(Classify, SetsTheBitsOfEachInterval) {
  for (const Id row_length : {1, 31, 63, 64, 65, 128, 1000}) {
    for (const Id rows : {3, 301}) {
      auto reals = random_values<float>(row_length * rows, 100);
      reals[1] = NAN;
      expect_classified(reals, row_length, {});
      expect_classified(reals, row_length, {0, 2});
      expect_classified(random_values<std::uint8_t>(row_length * rows), row_length, {});
      expect_classified(random_values<std::int16_t>(row_length * rows, 100), row_length, {});
    }
  }
}

KERNEL_TEST(Bits, ArePackedCountedListedAndRanked) {
  for (const Id size : awkward_sizes()) {
    for (const int limit : {0, 3, 128, 256}) {
      const auto values = random_values<std::uint8_t>(size);
      std::vector<Id> places, even_places, ranks;
      for (Id i = 0; i < size; ++i) {
        ranks.push_back(std::ssize(places));
        if (values[i] < limit) places.push_back(i);
        if (values[i] < limit && i % 2 == 0) even_places.push_back(i);
      }
      const auto array = array_of(values);
      const std::uint8_t* value = read(array);
      const RankedBits bits = rank_bits(
          pack_bits("below", size, [=] SLUICE_WORKLET(Id i) { return value[i] < limit; }));
      ASSERT_EQ(bits.count(), std::ssize(places));
      ASSERT_TRUE(holds(list_set_bits(bits), places));
      const RankedBits::View view = read(bits);
      ASSERT_TRUE(
          holds(copy(generated(size, [=] SLUICE_WORKLET(Id i) { return view.rank(i); })), ranks));
      const BitField even =
          pack_bits("even", size, [] SLUICE_WORKLET(Id i) { return i % 2 == 0; }, bits.words);
      ASSERT_TRUE(holds(list_set_bits(rank_bits(even)), even_places));
    }
  }
}

KERNEL_TEST(CountAndScan, CountsPast32BitsAndCallsOncePerItem) {
  for (const Id size : awkward_sizes()) {
    const auto counts = random_values<Id>(size, 1 << 24);
    std::vector<Id> expected{0};
    for (const Id count : counts) expected.push_back(expected.back() + count);
    auto array = array_of(counts);
    Id* count = write(array);
    const Offsets offsets =
        count_and_scan("count", size, [=] SLUICE_WORKLET(Id i) { return count[i]++; });
    ASSERT_EQ(offsets.total, expected.back());
    const Offsets::View view = read(offsets);
    ASSERT_TRUE(
        holds(copy(generated(size + 1, [=] SLUICE_WORKLET(Id i) { return view[i]; })), expected));
    ASSERT_TRUE(holds(transform(array, constant(size, 1), std::minus<>{}), counts));
  }
  const auto too_many = [] SLUICE_WORKLET(Id) { return Id{1} << 24; };
  EXPECT_THROW(count_and_scan("too many", 300, too_many), Error);
}

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
