#include <sluice/algorithms/bounds.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/merge.hpp>
#include <sluice/algorithms/queries.hpp>
#include <sluice/algorithms/select.hpp>
#include <sluice/algorithms/sort.hpp>

#include "kernel_test.hpp"

#include <bit>
#include <cmath>
#include <numeric>

namespace sluice::SLUICE_DEVICE {
namespace {

using namespace testing;
using Bytes = std::vector<std::uint8_t>;

struct Below {
  int limit;

  SLUICE_FUNCTION bool operator()(int value) const { return value < limit; }
};

struct FewerTens {
  SLUICE_FUNCTION bool operator()(int left, int right) const { return left / 10 < right / 10; }
};

template <class T>
std::vector<T> picked(const std::vector<T>& values, const std::vector<int>& places) {
  std::vector<T> result;
  result.reserve(places.size());
  for (const int place : places) result.push_back(values[place]);
  return result;
}

template <class Key, class Less>
std::vector<int> stable_order(const std::vector<Key>& keys, const Less& less) {
  std::vector<int> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, less, [&](int place) { return keys[place]; });
  return order;
}

template <class Key, class Less>
void expect_stable_sort(const std::vector<Key>& keys, const Less& less) {
  const std::vector<int> order = stable_order(keys, less);
  Array<Key> sorted = array_of(keys);
  Array<int> places = copy(counting<int>(sorted.size()));
  sort_by_key(sorted, places, less);
  EXPECT_TRUE(holds(places, order));
  EXPECT_TRUE(holds(sorted, picked(keys, order)));
}

KERNEL_TEST(Copy, ConvertsAndMovesSubRanges) {
  for (const Id size : awkward_sizes()) {
    const auto values = random_values<std::int16_t>(size + 3);
    auto target = filled(size + 2, 0.5);
    copy_into(sub_range(array_of(values), 2, size), target, 1);
    std::vector<double> expected(size + 2, 0.5);
    std::copy_n(values.begin() + 2, size, expected.begin() + 1);
    ASSERT_TRUE(holds(target, expected));
  }
  Array<double> target(3);
  EXPECT_EQ(error_of([&] { copy_into(constant(2, 1.0), target, 2); }),
            "2 values from position 2 do not fit in an array of 3");
  EXPECT_THROW(sub_range(target, -1, 1), Error);
}

KERNEL_TEST(Copy, GathersAndScatters) {
  for (const Id size : awkward_sizes()) {
    const auto values = random_values<std::uint8_t>(size);
    const std::vector<int> order = stable_order(values, std::less<>{});
    const auto gathered = gather(array_of(values), array_of(order));
    ASSERT_TRUE(holds(gathered, picked(values, order)));
    Array<std::uint8_t> restored(size);
    scatter(gathered, array_of(order), restored);
    ASSERT_TRUE(holds(restored, values));
  }
}

KERNEL_TEST(Copy, TransformsInputsThatAreNeverStored) {
  const auto squares = transform(counting(4, 5, -2), [] SLUICE_WORKLET(int x) { return x * x; });
  EXPECT_TRUE(holds(squares, {25, 9, 1, 1}));
  EXPECT_TRUE(holds(transform(squares, constant(4, 0.5), std::minus<>{}), {24.5, 8.5, 0.5, 0.5}));
  EXPECT_TRUE(
      holds(copy(zipped(permuted(squares, counting(2, 1, -1)), converted<float>(counting(2)))),
            {{9, 0.0F}, {25, 1.0F}}));
  EXPECT_THROW(zipped(squares, counting(3)), Error);
}

KERNEL_TEST(Select, KeepsNoneFewManyOrAllInOrder) {
  for (const Id size : awkward_sizes()) {
    const auto values = random_values<std::uint8_t>(size);
    const Array<std::uint8_t> array = array_of(values);
    for (const int limit : {0, 10, 128, 256}) {
      std::vector<int> places;
      for (int i = 0; i < size; ++i) {
        if (values[i] < limit) places.push_back(i);
      }
      ASSERT_TRUE(holds(copy_if(array, Below{limit}), picked(values, places)));
      ASSERT_TRUE(holds(copy_flagged(counting<int>(size), array, Below{limit}), places));
    }
    ASSERT_TRUE(holds(array, values));
  }
}

KERNEL_TEST(Select, KeepsTheFirstOfEachRun) {
  for (const Id size : awkward_sizes()) {
    auto values = random_values<std::int16_t>(size, 3);
    const auto array = array_of(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    ASSERT_TRUE(holds(unique(array), values));
  }
  const auto is_near = [] SLUICE_WORKLET(int previous, int next) { return next == previous + 1; };
  EXPECT_TRUE(holds(unique(array_of(Bytes{1, 2, 3, 7, 8, 8}), is_near), {1, 7, 8}));
}

KERNEL_TEST(Sort, OrdersKeysAlone) {
  for (const Id size : awkward_sizes()) {
    auto keys = random_values<std::uint8_t>(size);
    Array<std::uint8_t> by_radix = array_of(keys);
    Array<std::uint8_t> by_comparison = array_of(keys);
    sort(by_radix);
    sort(by_comparison, FewerTens{});
    ASSERT_TRUE(holds(by_comparison, picked(keys, stable_order(keys, FewerTens{}))));
    std::ranges::sort(keys);
    ASSERT_TRUE(holds(by_radix, keys));
  }
}

KERNEL_TEST(Sort, IsStableByRadixAndByComparison) {
  for (const Id size : awkward_sizes()) {
    expect_stable_sort(random_values<std::int16_t>(size), std::greater<>{});
    expect_stable_sort(random_values<std::int16_t>(size, 500), FewerTens{});
    auto reals = random_values<double>(size, 4000);
    for (double& real : reals) real = (real - 2000) / 7;
    expect_stable_sort(reals, std::less<>{});
  }
}

KERNEL_TEST(Sort, CopesWithKeysThatCrowdTogether) {
  auto keys = random_values<double>(400000, 100000);
  for (std::size_t i = 0; i < keys.size(); ++i)
    keys[i] = i % 50 == 0 ? -keys[i] : 1 + keys[i] * 1e-15;
  expect_stable_sort(keys, std::less<>{});
  expect_stable_sort(std::vector(200000, 1.5), std::less<>{});
}

KERNEL_TEST(Sort, PlacesZerosInfinitiesAndNaN) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  auto keys = Array<double>::copy_of({nan, 0.0, HUGE_VAL, -0.0, -HUGE_VAL, 0.0, -nan, -5e-324});
  Array<int> places = copy(counting<int>(keys.size()));
  sort_by_key(keys, places);
  EXPECT_TRUE(holds(places, {6, 4, 7, 1, 3, 5, 2, 0}));
  EXPECT_TRUE(std::signbit(keys.value_at(4)));
}

KERNEL_TEST(Merge, PutsTheFirstSequenceFirstAmongEquals) {
  for (const Id size : awkward_sizes()) {
    for (const Id split : {Id{0}, size / 3, size}) {
      auto keys = random_values<std::int16_t>(size, 300);
      std::sort(keys.begin(), keys.begin() + split);
      std::sort(keys.begin() + split, keys.end());
      const auto part = [&](Id first, Id count) {
        return Keyed<std::int16_t, int>{
            Array<std::int16_t>::copy_of(std::span(keys).subspan(first, count)),
            copy(counting(count, static_cast<int>(first)))};
      };
      const auto merged = merge_by_key(part(0, split), part(split, size - split), FewerTens{});
      const std::vector<int> order = stable_order(keys, FewerTens{});
      ASSERT_TRUE(holds(merged.values, order));
      ASSERT_TRUE(holds(merged.keys, picked(keys, order)));
    }
  }
}

KERNEL_TEST(Bounds, MatchTheStandardSearches) {
  for (const Id size : awkward_sizes()) {
    auto sorted = random_values<int>(size, 2000);
    std::ranges::sort(sorted);
    std::vector<Id> lower, upper;
    for (int query = -20; query < 2030; query += 7) {
      lower.push_back(std::ranges::lower_bound(sorted, query) - sorted.begin());
      upper.push_back(std::ranges::upper_bound(sorted, query, FewerTens{}) - sorted.begin());
    }
    const auto queries = counting(std::ssize(lower), -20, 7);
    ASSERT_TRUE(holds(lower_bounds(array_of(sorted), queries), lower));
    ASSERT_TRUE(holds(upper_bounds(array_of(sorted), queries, FewerTens{}), upper));
  }
}

KERNEL_TEST(Huge, SelectsAndSorts) {
  SKIP_UNLESS_HUGE_TESTS_ARE_WANTED();
  // 256 times a count that is itself past 2^31 / 255, so that what is kept is past 2^31 too.
  constexpr Id repeats = huge_size / 255 + 1;
  auto values = copy(counting<std::uint8_t>(256 * repeats));
  const auto kept = copy_if(values, Below{255});
  ASSERT_EQ(kept.size(), 255 * repeats);
  const std::uint8_t* value = read(kept);
  EXPECT_TRUE(
      all_of(counting(kept.size()), [=] SLUICE_WORKLET(Id i) { return value[i] == i % 255; }));

  sort(values);
  value = read(values);
  EXPECT_TRUE(all_of(counting(values.size()),
                     [=] SLUICE_WORKLET(Id i) { return value[i] == i / repeats; }));
}

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
