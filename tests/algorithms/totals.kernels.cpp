#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/fixed_order_sum.hpp>
#include <sluice/algorithms/queries.hpp>
#include <sluice/algorithms/reduce.hpp>
#include <sluice/algorithms/reduce_by_key.hpp>
#include <sluice/algorithms/scan.hpp>
#include <sluice/algorithms/scan_by_key.hpp>

#include "kernel_test.hpp"

#include <cmath>
#include <numeric>

namespace sluice::SLUICE_DEVICE {
namespace {

using namespace testing;
using Bytes = std::vector<std::uint8_t>;
using Maps = std::vector<std::uint32_t>;

struct SameTens {
  SLUICE_FUNCTION bool operator()(int left, int right) const { return left / 10 == right / 10; }
};

/// Runs of about `length` keys that are equal in their tens.
Bytes runs_of(Id size, Id length) {
  const auto draws = random_values<std::uint32_t>(size);
  Bytes keys(size);
  for (Id i = 0, run = 0; i < size; ++i) {
    run += draws[i] % length == 0;
    keys[i] = static_cast<std::uint8_t>(run % 3 * 10 + draws[i] / 1024 % 10);
  }
  return keys;
}

KERNEL_TEST(Reduce, WidensAndTakesTheInitialValueOnce) {
  for (const Id size : awkward_sizes()) {
    const auto values = random_values<std::uint8_t>(size);
    ASSERT_EQ(reduce(array_of(values), Id{7}),
              std::accumulate(values.begin(), values.end(), Id{7}));
  }
}

KERNEL_TEST(Reduce, CallsAWorkletOncePerIndex) {
  for (const Id size : awkward_sizes()) {
    auto calls = filled<std::uint8_t>(size, 0);
    std::uint8_t* call = write(calls);
    const auto worklet = [=] SLUICE_WORKLET(Id i) {
      ++call[i];
      return -5 - i;
    };
    ASSERT_EQ(reduce("greatest", size, worklet, Id{-99}, Maximum{}), size > 0 ? -5 : -99);
    ASSERT_TRUE(holds(calls, Bytes(size, 1)));
  }
}

KERNEL_TEST(MinMax, LeavesOutNaN) {
  for (const Id size : awkward_sizes()) {
    auto values = random_values<float>(size, 1 << 20);
    MinMax<float> expected{HUGE_VALF, -HUGE_VALF};
    for (Id i = 0; i < size; ++i) {
      values[i] = i % 4 == 0 ? NAN : -values[i];
      expected = {std::fmin(expected.min, values[i]), std::fmax(expected.max, values[i])};
    }
    const MinMax<float> range = min_max(array_of(values));
    ASSERT_EQ(range.min, expected.min);
    ASSERT_EQ(range.max, expected.max);
  }
}

KERNEL_TEST(MinMax, TakesAComparison) {
  const auto range = min_max(counting<std::int16_t>(20000, -300), std::greater<>{});
  EXPECT_EQ(range.min, 19699);
  EXPECT_EQ(range.max, -300);
  EXPECT_THROW(min_max(counting<std::int16_t>(0), std::greater<>{}), Error);
}

KERNEL_TEST(FixedOrderSum, AddsInTheStatedOrder) {
  for (const Id size : awkward_sizes()) {
    auto values = random_values<double>(size);
    for (Id i = 0; i < size; ++i)
      values[i] = std::ldexp(values[i], static_cast<int>(i % 40)) * (i % 3 - 1);
    std::vector<double> sums = values;
    do {
      std::vector<double> lanes((sums.size() + 1023) / 1024 * 32);
      for (std::size_t i = 0; i < sums.size(); ++i) lanes[i / 1024 * 32 + i % 32] += sums[i];
      sums = lanes;
    } while (sums.size() > 32);
    ASSERT_EQ(fixed_order_sum(array_of(values)), std::accumulate(sums.begin(), sums.end(), 0.0));
  }
}

KERNEL_TEST(Queries, FindASingleValueAnywhere) {
  for (const Id size : awkward_sizes()) {
    Bytes values(size, 0);
    ASSERT_FALSE(any_of(array_of(values)));
    ASSERT_TRUE(all_of(array_of(values), std::logical_not<>{}));
    ASSERT_TRUE(is_sorted(array_of(values)));
    if (size == 0) continue;
    for (const Id place : {Id{0}, size / 2, std::max<Id>(size - 2, 0), size - 1}) {
      values[place] = 2;
      ASSERT_TRUE(any_of(array_of(values)));
      ASSERT_FALSE(all_of(array_of(values), std::logical_not<>{}));
      ASSERT_EQ(is_sorted(array_of(values)), place == size - 1);
      values[place] = 0;
    }
  }
}

KERNEL_TEST(Queries, LetOrderBreakOnlyWhereASegmentStarts) {
  const auto values = array_of(Bytes{9, 3, 3, 8, 7, 9, 1});
  const auto is_sorted_from = [&](const std::vector<Id>& starts) {
    return is_segment_sorted(values, array_of(starts), std::greater<>{});
  };
  EXPECT_TRUE(is_sorted_from({3, 5}));
  EXPECT_TRUE(is_sorted_from({0, 3, 3, 4, 5, 7}));
  EXPECT_FALSE(is_sorted_from({3, 4}));
  EXPECT_FALSE(is_sorted_from({2, 5}));
  EXPECT_FALSE(is_sorted_from({}));
}

KERNEL_TEST(Scan, KeepsTheOrderOfOperands) {
  std::vector<Id> sizes = awkward_sizes();
  // Enough that a GPU's threads each take several values.
  if (is_gpu) sizes.push_back(40'000'003);
  for (const Id size : sizes) {
    const auto values = random_values<std::uint32_t>(size);
    Maps expected(size);
    Array<std::uint32_t> array = array_of(values);
    Array<std::uint32_t> output(size);
    std::inclusive_scan(values.begin(), values.end(), expected.begin(), Compose{});
    ASSERT_EQ(scan_inclusive(array, output, Compose{}), size > 0 ? expected.back() : 0);
    ASSERT_TRUE(holds(output, expected));
    ASSERT_TRUE(holds(array, values));

    const std::uint32_t initial = 0x00050003;
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), initial, Compose{});
    ASSERT_EQ(scan_exclusive(array, array, initial, Compose{}),
              std::accumulate(values.begin(), values.end(), initial, Compose{}));
    ASSERT_TRUE(holds(array, expected));
  }
}

KERNEL_TEST(Scan, WorksInTheTypeOfTheOutput) {
  for (const Id size : awkward_sizes()) {
    auto values = random_values<std::uint8_t>(size);
    Array<std::uint8_t> array = array_of(values);
    Array<Id> wide(size);
    std::vector<Id> expected(size);
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), Id{0});
    scan_exclusive(array, wide);
    ASSERT_TRUE(holds(wide, expected));

    std::partial_sum(values.begin(), values.end(), values.begin());
    scan_inclusive(array, array);
    ASSERT_TRUE(holds(array, values));
  }
}

KERNEL_TEST(Scan, RefusesAnOutputOfAnotherSize) {
  Array<std::uint8_t> output(2);
  EXPECT_EQ(error_of([&] { scan_inclusive(array_of(Bytes(3)), output); }),
            "scan needs arrays of one size, not 3 and 2");
}

KERNEL_TEST(ByKey, ScansAndReducesEachRunInOrder) {
  for (const Id size : awkward_sizes()) {
    for (const Id length : {3, 30000}) {
      const Bytes keys = runs_of(size, length);
      const auto values = random_values<std::uint32_t>(size);
      const std::uint32_t initial = 0x00050003;
      Maps through(size), before(size), totals;
      Bytes run_keys;
      for (Id i = 0; i < size; ++i) {
        const bool starts = i == 0 || !SameTens{}(keys[i - 1], keys[i]);
        through[i] = starts ? values[i] : Compose{}(through[i - 1], values[i]);
        before[i] = starts ? initial : Compose{}(initial, through[i - 1]);
        if (starts) run_keys.emplace_back();
        totals.resize(run_keys.size());
        run_keys.back() = keys[i];
        totals.back() = through[i];
      }
      Array<std::uint32_t> array = array_of(values);
      const auto runs = reduce_by_key(array_of(keys), array, Compose{}, SameTens{});
      ASSERT_TRUE(holds(runs.keys, run_keys));
      ASSERT_TRUE(holds(runs.values, totals));
      Array<std::uint32_t> output(size);
      scan_inclusive_by_key(array_of(keys), array, output, Compose{}, SameTens{});
      ASSERT_TRUE(holds(output, through));
      scan_exclusive_by_key(array_of(keys), array, array, initial, Compose{}, SameTens{});
      ASSERT_TRUE(holds(array, before));
    }
  }
}

KERNEL_TEST(ByKey, EncodesRunLengths) {
  for (const Id size : awkward_sizes()) {
    const auto keys = random_values<std::int16_t>(size, 2);
    std::vector<std::int16_t> run_keys;
    std::vector<Id> lengths;
    for (const std::int16_t key : keys) {
      if (run_keys.empty() || run_keys.back() != key) run_keys.push_back(key);
      lengths.resize(run_keys.size());
      ++lengths.back();
    }
    const auto runs = run_length_encode(array_of(keys));
    ASSERT_TRUE(holds(runs.keys, run_keys));
    ASSERT_TRUE(holds(runs.values, lengths));
  }
}

KERNEL_TEST(Huge, Scans) {
  SKIP_UNLESS_HUGE_TESTS_ARE_WANTED();
  auto values = filled<std::uint8_t>(huge_size, 1);
  EXPECT_EQ(reduce(values, Id{0}), huge_size);
  EXPECT_EQ(scan_inclusive(values, values), huge_size % 256);
  const std::uint8_t* value = read(values);
  EXPECT_TRUE(
      all_of(counting(huge_size), [=] SLUICE_WORKLET(Id i) { return value[i] == (i + 1) % 256; }));

  constexpr Id run = 1000003;
  const auto keys = copy(generated(
      huge_size, [] SLUICE_WORKLET(Id i) { return static_cast<std::uint8_t>(i / run % 2 * 10); }));
  // The map x -> x + 1, whose powers count.
  auto steps = filled<std::uint32_t>(huge_size, 0x00010001);
  scan_inclusive_by_key(keys, steps, steps, Compose{}, SameTens{});
  const std::uint32_t* step = read(steps);
  EXPECT_TRUE(all_of(counting(huge_size), [=] SLUICE_WORKLET(Id i) {
    return step[i] == 0x10000 + (i % run + 1) % 0x10000;
  }));
}

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
