#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/launch_shape.hpp>
#include <sluice/algorithms/md_for_each.hpp>
#include <sluice/algorithms/md_reduce.hpp>
#include <sluice/algorithms/monitor.hpp>
#include <sluice/algorithms/scan.hpp>
#include <sluice/algorithms/worklet_error.hpp>

#include "kernel_test.hpp"

#include <atomic>
#include <thread>

namespace sluice::SLUICE_DEVICE {
namespace {

using namespace testing;

/// Counts a visit to an index, and gives its place in the range with the first index fastest.
template <std::size_t rank>
struct CountVisit {
  MdIndex<rank> lower;
  MdIndex<rank> upper;
  int* visits;

  template <class... Indices>
  SLUICE_FUNCTION Id operator()(Indices... indices) const {
    const MdIndex<rank> index{indices...};
    Id place = 0;
    for (std::size_t axis = rank; axis-- > 0;) {
      place = place * (upper[axis] - lower[axis]) + index[axis] - lower[axis];
    }
    atomic_add(visits[place], 1);
    return place;
  }
};

template <std::size_t rank, Order... orders>
void expect_each_index_once(Id longest) {
  std::mt19937 random(rank);
  for (int trial = 0; trial < 40; ++trial) {
    MdRange<rank, orders...> range;
    Id size = 1;
    for (std::size_t axis = 0; axis < rank; ++axis) {
      const Id length = trial == 0 && axis == 1 ? -2 : 1 + static_cast<Id>(random() % longest);
      range.lower[axis] = static_cast<Id>(random() % 9) - 4;
      range.upper[axis] = range.lower[axis] + length;
      range.tile[axis] = trial % 2 == 0 ? 0 : 1 + static_cast<Id>(random() % (rank > 3 ? 2 : 6));
      size *= std::max<Id>(length, 0);
    }
    auto visits = filled(size, 0);
    const CountVisit<rank> visit{range.lower, range.upper, write(visits)};
    for_each("visit", range, visit);
    ASSERT_EQ(reduce("visit", range, visit, Id{5}), 5 + size * (size - 1) / 2);
    ASSERT_TRUE(holds(visits, std::vector(size, 2)));
  }
}

KERNEL_TEST(MdRange, VisitsEachIndexOnceAtEveryRank) {
  expect_each_index_once<2, Order::first_fastest, Order::last_fastest>(300);
  expect_each_index_once<3>(50);
  expect_each_index_once<4, Order::last_fastest, Order::first_fastest>(12);
  expect_each_index_once<5, Order::last_fastest>(9);
  expect_each_index_once<6>(7);
}

KERNEL_TEST(MdRange, FollowsItsOrdersOnOneThread) {
  if (is_gpu || this_device().description().find("OpenMP") != std::string::npos) return;
  auto order = filled(9, 0);
  int* out = write(order);
  const MdRange<2, Order::last_fastest, Order::first_fastest> range{.upper = {2, 4},
                                                                    .tile = {2, 2}};
  for_each("order", range, [=] SLUICE_WORKLET(Id i, Id j) { out[4 * i + j] = out[8]++; });
  EXPECT_TRUE(holds(order, {0, 2, 4, 6, 1, 3, 5, 7, 8}));
}

KERNEL_TEST(MdRange, RefusesWhatTheDeviceCannotRun) {
  auto visits = filled(64 * 64 * 64, 0);
  const CountVisit<3> visit{{}, {64, 64, 64}, write(visits)};
  const auto error_in = [&](const MdRange<3>& range) {
    return error_of([&] { for_each("visit", range, visit); });
  };
  EXPECT_EQ(error_in({.upper = visit.upper, .tile = {4, -1, 0}}),
            "visit cannot run in tiles of 4 x -1 x 0: each length must be at least 1");
  EXPECT_NE(error_in({.upper = {1 << 30, 1 << 30, 1 << 30}}).find("2^63"), std::string::npos);
  EXPECT_EQ(error_in({.upper = visit.upper, .tile = {64, 64, 2}}).starts_with("the GPU cannot run"),
            is_gpu);
  EXPECT_EQ(error_in({.upper = visit.upper}), "");
  EXPECT_TRUE(holds(visits, std::vector(64 * 64 * 64, is_gpu ? 1 : 2)));
}

KERNEL_TEST(MdRange, GivesA3dWorkletItsFlatIndex) {
  for (const MdIndex<3> size : {MdIndex<3>{33, 9, 70}, {1, 1, 700}, {5000, 2, 1}, {4, 0, 4}}) {
    std::vector<Id> expected;
    expected.reserve(size[0] * size[1] * size[2]);
    for (Id flat = 0; flat < size[0] * size[1] * size[2]; ++flat) {
      expected.push_back(flat % size[0] << 40 | flat / size[0] % size[1] << 20 |
                         flat / size[0] / size[1]);
    }
    Array<Id> indices(std::ssize(expected));
    Id* out = write(indices);
    for_each_3d("indices", size, [=] SLUICE_WORKLET(Id i, Id j, Id k, Id flat) {
      out[flat] = i << 40 | j << 20 | k;
    });
    ASSERT_TRUE(holds(indices, expected));
  }
}

KERNEL_TEST(ForEach, VisitsEachItemOnceInAnyShape) {
  GridTuner tuner;
  std::vector<Id> sizes = awkward_sizes();
  if (is_gpu) sizes.push_back(20'000'003);
  for (const Id size : sizes) {
    auto visits = filled(size, 0);
    int* visit = write(visits);
    const auto worklet = [=] SLUICE_WORKLET(Id i) { ++visit[i]; };
    for_each("plain", size, worklet);
    for_each("default shape", default_shape(), size, worklet);
    for_each("own shape", LaunchShape{.blocks = 7, .block_size = 96}, size, worklet);
    for_each("tuned", tuner, size, worklet);
    ASSERT_TRUE(holds(visits, std::vector(size, 4)));
    ASSERT_THROW(for_each("no blocks", LaunchShape{.blocks = 0}, size, worklet), Error);
  }
  EXPECT_TRUE(tuner.is_settled());
}

KERNEL_TEST(Atomics, LoseNoUpdate) {
  constexpr Id size = 100000;
  auto counters = Array<Id>::copy_of({0, size, 0, -1, 0, 0});
  auto reals = Array<float>::copy_of({0, 0});
  Id* counter = write(counters);
  float* real = write(reals);
  for_each({"contend", 64}, size, [=] SLUICE_WORKLET(Id i) {
    atomic_add(counter[0], i);
    atomic_min(counter[1], i - 3);
    atomic_max(counter[2], i);
    if (atomic_compare_and_swap(counter[3], -1, 42) == -1) atomic_add(counter[4], 1);
    atomic_or(counter[5], Id{1} << i % 10);
    atomic_add(real[0], 0.5F);
    if (i % 100 == 0) atomic_min(real[1], static_cast<float>(-i));
  });
  EXPECT_TRUE(holds(counters, {size * (size - 1) / 2, -3, size - 1, 42, 1, 1023}));
  EXPECT_TRUE(holds(reals, {0.5F * size, 100 - size}));
}

void fail_from(Id first) {
  with_errors([&](Raise raise) {
    for_each({"check", 64}, 50000, [=] SLUICE_WORKLET(Id i) {
      if (i >= first) raise(i, i % 2 == 0 ? "an even item failed" : "an odd item failed");
    });
  });
}

KERNEL_TEST(WorkletError, ReachesTheCallerFromTheLowestItem) {
  EXPECT_EQ(error_of([] { fail_from(777); }), "an odd item failed (item 777)");
  EXPECT_EQ(error_of([] { fail_from(0); }), "an even item failed (item 0)");
  EXPECT_EQ(error_of([] { fail_from(50000); }), "");
}

/// Keeps the kernels' names, and cancels after being asked so many times.
struct Watcher : Monitor {
  bool cancelled() const override { return patience-- <= 0; }
  void step_started(std::string_view name, std::size_t) override { names.emplace_back(name); }

  mutable std::atomic<int> patience = INT32_MAX;
  std::vector<std::string> names;
};

Id sum_by_scan(Id size) {
  auto values = copy(counting(size), "count up");
  return scan_exclusive(values, values);
}

KERNEL_TEST(Monitor, LearnsNamesAndCancelsAtAnyPoint) {
  Watcher watcher;
  const MonitorScope scope(watcher);
  run_with_threads(5, [&] {
    sum_by_scan(300000);
    EXPECT_EQ(watcher.names, (std::vector<std::string>{"count up", "exclusive scan"}));
    const int questions = INT32_MAX - watcher.patience;
    for (int patience = 0; patience < questions; ++patience) {
      watcher.patience = patience;
      EXPECT_THROW(sum_by_scan(300000), Cancelled);
    }
  });
}

KERNEL_TEST(Threads, RunWorkAtTheSameTime) {
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([size = Id{70000} + thread] {
      for (int turn = 0; turn < 20; ++turn) EXPECT_EQ(sum_by_scan(size), size * (size - 1) / 2);
    });
  }
}

KERNEL_TEST(Memory, IsReusedBetweenCalls) {
  const auto address_of_scratch = [] {
    Array<std::byte> scratch(7 << 20);
    return reinterpret_cast<std::uintptr_t>(write(scratch));
  };
  std::vector<std::uintptr_t> addresses(50);
  std::ranges::generate(addresses, address_of_scratch);
  EXPECT_GT(std::ranges::count(addresses, addresses.back()), 1);
  EXPECT_THROW(write(Array<std::byte>(Id{1} << 50)), OutOfMemory);
}

KERNEL_TEST(Timer, RunsOnWithTheWork) {
  const Timer timer;
  sum_by_scan(100000);
  const double first = timer.milliseconds();
  sum_by_scan(100000);
  EXPECT_GT(first, 0);
  EXPECT_GT(timer.milliseconds(), first);
}

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
