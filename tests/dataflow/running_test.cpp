#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/monitor.hpp>

#include "stand_ins.hpp"

#include <atomic>
#include <numeric>
#include <thread>

namespace sluice::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

void spin_until_cancelled() {
  while (true) {
    for_each_chunk({"spin", 1}, 4, [](Id, Id) { std::this_thread::yield(); });
  }
}

using Running = EngineTest;

TEST_F(Running, IndependentBranchesRunAtTheSameTime) {
  Meeting meeting(3);
  hooks["meet"] = [&](const Dataset&, const Device&) { EXPECT_TRUE(meeting.arrive_and_wait()); };
  const auto meets = [](int amount) { return Settings{{"hook", "meet"}, {"amount", amount}}; };
  const Graph graph{{supply("in", "f=1"), add("a", "in", meets(1)), add("b", "in", meets(2)),
                     add("c", "in", meets(3)), pair("both", "a", "b"), keep("out", "both"),
                     keep("other", "c", "other")}};
  engine.run(graph, {.threads = 3});
  EXPECT_THAT(kept["kept"], ElementsAre("(a: f=2)(b: f=3)"));
  EXPECT_THAT(kept["other"], ElementsAre("f=4"));
}

TEST_F(Running, OneThreadMeansOne) {
  hooks["here"] = [caller = std::this_thread::get_id()](const Dataset&, const Device&) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    EXPECT_EQ(thread_count(), 1);
  };
  const Graph graph{{supply("in", "f=1"), add("a", "in", {{"hook", "here"}, {"amount", 1}}),
                     add("b", "in", {{"hook", "here"}, {"amount", 2}})}};
  EXPECT_EQ(executed(graph, {.threads = 1}), "in a b");
}

TEST_F(Running, AFailureStopsTheOtherBranchesAndNamesItsNode) {
  Meeting meeting(2);
  hooks["spin"] = [&](const Dataset&, const Device&) { meeting.arrive(), spin_until_cancelled(); };
  hooks["fail"] = [&](const Dataset&, const Device&) {
    meeting.arrive_and_wait();
    throw std::runtime_error("broken");
  };
  const Graph graph{{supply("in", "f=1"), add("a", "in", {{"hook", "spin"}}),
                     add("b", "in", {{"hook", "fail"}})}};
  try {
    engine.run(graph, {.threads = 2});
    FAIL();
  } catch (const NodeError& failure) {
    EXPECT_EQ(failure.node(), "b");
    EXPECT_EQ(failure.cause(), "broken");
    EXPECT_FALSE(failure.is_usage());
  }
}

TEST_F(Running, ShowsProgressAndStopsInsideAKernel) {
  Meeting started(1);
  hooks["spin"] = [&](const Dataset&, const Device&) {
    current_monitor().step_started("spin", 2);
    started.arrive();
    spin_until_cancelled();
  };
  Graph graph{
      {supply("in", "f=1"), add("a", "in"), add("b", "a", {{"hook", "spin"}}), keep("out", "b")}};
  sluice::Run run = engine.start(graph);
  ASSERT_TRUE(started.wait());
  const Progress progress = run.progress();
  EXPECT_EQ(progress.node, "b");
  EXPECT_EQ(progress.kernel, "spin");
  EXPECT_GE(progress.fraction, 0.5);
  EXPECT_LE(progress.fraction, 0.75);
  EXPECT_FALSE(run.wait_for({}));
  EXPECT_TRUE(run.cancel());
  EXPECT_THROW(run.report(), Cancelled);
  EXPECT_TRUE(kept.empty());

  graph.set("b.hook=");
  run = engine.start(graph);
  EXPECT_TRUE(run.report().node("a").cached());
  EXPECT_FALSE(run.report().node("b").cached());
  EXPECT_EQ(run.progress().fraction, 1);
  EXPECT_FALSE(run.cancel());
}

TEST_F(Running, AFailureIsReportedWhileAnotherBranchAsksForMoreFields) {
  Meeting meeting(2);
  hooks["meet"] = [&](const Dataset&, const Device&) { meeting.arrive_and_wait(); };
  hooks["fail late"] = [&](const Dataset&, const Device&) {
    meeting.arrive_and_wait();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    throw Error("broken");
  };
  const Graph graph{{load("in", file("in.txt", "f=1 g=2")),
                     add("a", "in", {{"field", "f"}, {"hook", "fail late"}}),
                     add("b", "in", {{"field", "f"}, {"hook", "meet"}}),
                     total("sum", "a", {{"field", "f"}}), total("wrong", "b", {{"field", "h"}})}};
  EXPECT_EQ(error(graph, {.threads = 2}), "a: broken");
}

TEST_F(Running, TheCallersMonitorCancelsToo) {
  struct Impatient : Monitor {
    bool cancelled() const override { return true; }
  } monitor;
  const MonitorScope scope(monitor);
  EXPECT_THROW(engine.run({{supply("in", "f=1")}}), Cancelled);
}

TEST_F(Running, NewerRunsOvertakeOlderOnesOnOneEngine) {
  Graph graph{{supply("in", "f=1"), add("a", "in"), add("b", "a"), add("c", "a")}};
  std::vector<sluice::Run> runs;
  for (int edit = 0; edit < 60; ++edit) {
    graph.node(edit % 2 == 0 ? "a" : "b").settings["amount"] = edit % 7;
    runs.push_back(engine.start(graph));
    if (edit % 3 == 0) runs[edit / 2].cancel();
    runs.back().progress();
  }
  EXPECT_EQ(result(graph, "b"), "f=6");
}

TEST_F(Running, AVeryLongChainNeedsNoDeepStack) {
  Graph graph{{supply("0", "f=0")}};
  for (int i = 1; i <= 20'000; ++i)
    graph.nodes.push_back(add(std::to_string(i), std::to_string(i - 1)));
  std::ranges::reverse(graph.nodes);
  EXPECT_EQ(result(graph, "20000"), "f=20000");
}

using Blocks = EngineTest;

Block leaf(const std::string& name, const std::string& contents) {
  return {name, dataset(contents)};
}

Node supply_blocks(std::vector<Block> children) {
  return supply("in", {.children = std::move(children)});
}

TEST_F(Blocks, KeepTheirNamesAndNesting) {
  const Block inner{"inner", {}, {leaf("y", "f=2"), {"gap"}, leaf("z", "f=3")}};
  const Graph graph{{supply_blocks({leaf("x", "f=1"), inner}), add("a", "in"), total("sum", "a")}};
  EXPECT_EQ(result(graph, "a"), "(x: f=2)(inner: (y: f=3)(gap: )(z: f=4))");
  EXPECT_EQ(result(graph, "sum"), "total=9");
}

TEST_F(Blocks, ShareDefaultsThatDependOnTheData) {
  const Graph graph{{supply_blocks({leaf("x", "f=1"), leaf("y", "f=10")}), add("a", "in", {})}};
  EXPECT_EQ(result(graph, "a"), "(x: f=11)(y: f=20)");
}

TEST_F(Blocks, ShareOneDefaultField) {
  Graph graph{{supply_blocks({leaf("x", "f*=1 g=1"), leaf("y", "f=5 g=5")}), add("a", "in")}};
  EXPECT_EQ(result(graph, "a"), "(x: f*=2 g=1)(y: f=6 g=5)");
  graph.nodes[0] = supply_blocks({leaf("x", "f*=1 g=1"), leaf("y", "f=5 g*=5")});
  EXPECT_EQ(error(graph),
            "a: name a field, since the default is point:f in one block and point:g in another");
}

TEST_F(Blocks, WithoutTheFieldAreLeftOutWithANote) {
  Graph graph{{supply_blocks({leaf("x", "f=1 g=2"), leaf("y", "h=5"), leaf("z", "f=3")}),
               add("a", "in", {{"field", "f"}, {"carry", "f,g"}, {"amount", 1}})}};
  EXPECT_EQ(result(graph, "a"), "(x: f=2 g=2)(y: )(z: f=4)");
  EXPECT_THAT(engine.run(graph).node("a").notes,
              ElementsAre("left out 1 of 3 blocks, which have no field 'f'"));
  graph.set("a.field=e");
  EXPECT_EQ(error(graph), "a: no field is named 'e'; the fields are f, g, h");
}

TEST_F(Blocks, ThatAreSmallRunSideBySide) {
  Meeting meeting(2);
  hooks["meet"] = [&](const Dataset&, const Device&) { EXPECT_TRUE(meeting.arrive_and_wait()); };
  const Graph graph{{supply_blocks(std::vector(40, leaf("x", "f=1"))),
                     add("a", "in", {{"hook", "meet"}}), total("sum", "a")}};
  EXPECT_EQ(result(graph, "sum", {.threads = 2}), "total=80");
}

TEST_F(Blocks, TheFirstToFailIsNamed) {
  hooks["fussy"] = [](const Dataset& block, const Device&) {
    if (block.point_fields[0].values.value_at(0) > 1) throw Error("too much");
  };
  std::vector<Block> children(40, leaf("late", "f=2"));
  children[0] = leaf("fine", "f=1");
  children[1] = leaf("wall", "f=2");
  EXPECT_EQ(error({{supply_blocks(children), add("a", "in", {{"hook", "fussy"}})}}),
            "a: in the block 'wall': too much");
}

/// f is 100 times the step.
class CountingSeries final : public Source {
 public:
  explicit CountingSeries(std::vector<double> times, std::function<void(std::size_t)> on_read = {})
      : times_(std::move(times)), on_read_(std::move(on_read)) {}

  std::vector<double> times() const override { return times_; }
  std::optional<std::string> fingerprint(std::size_t) const override { return "counting"; }

  Block read(const ReadRequest& request) const override {
    if (on_read_) on_read_(request.step);
    const Dataset data = dataset("f=" + std::to_string(100 * request.step));
    const std::scoped_lock lock(mutex_);
    steps_.push_back(data.point_fields[0].values.buffer());
    most_alive = std::max<Id>(most_alive, std::ranges::count(steps_, false, &Step::expired));
    return {.dataset = data};
  }

  mutable Id most_alive = 0;

 private:
  using Step = std::weak_ptr<Buffer>;

  std::vector<double> times_;
  std::function<void(std::size_t)> on_read_;
  mutable std::mutex mutex_;
  mutable std::vector<Step> steps_;
};

Node series(std::string name, std::vector<double> times,
            std::function<void(std::size_t)> on_read = {}) {
  return {.name = std::move(name),
          .source = std::make_shared<CountingSeries>(std::move(times), std::move(on_read))};
}

using Series = EngineTest;

TEST_F(Series, GoesThroughStepByStepAndIsRemembered) {
  const Graph graph{{series("in", {0.5, 1, 1}), add("a", "in"), keep("out", "a")}};
  EXPECT_EQ(executed(graph), "in in in a a a out out out");
  EXPECT_EQ(executed(graph), "out out out");
  EXPECT_THAT(kept["kept"], ElementsAre("0.5: f=1", "1: f=101", "1: f=201"));
}

TEST_F(Series, HoldsTwoStepsAtMost) {
  engine = Engine({.cache_bytes = 0});
  std::vector<double> times(50);
  std::iota(times.begin(), times.end(), 0);
  const auto source = std::make_shared<CountingSeries>(times);
  const Graph graph{{{.name = "in", .source = source}, add("a", "in"), keep("out", "a")}};
  EXPECT_EQ(engine.run(graph, {.threads = 2}).node("in").executions, 50);
  EXPECT_LE(source->most_alive, 2);
}

TEST_F(Series, ReadsTheNextStepWhileThisOneComputes) {
  Meeting meeting(2);
  hooks["meet"] = [&](const Dataset&, const Device&) { EXPECT_TRUE(meeting.arrive_and_wait()); };
  const auto on_read = [&](std::size_t step) {
    EXPECT_TRUE(step == 0 || meeting.arrive_and_wait());
  };
  const Graph graph{{series("in", {0, 1}, on_read), add("a", "in", {{"hook", "meet"}})}};
  EXPECT_EQ(executed(graph, {.threads = 2}), "in in a a");
}

TEST_F(Series, ABadStepFailsTheWholeRun) {
  const auto on_read = [](std::size_t step) {
    if (step == 2) throw Error("step 2 is cut short");
  };
  EXPECT_EQ(error({{series("in", {0, 1, 2, 3}, on_read), keep("out", "in")}}, {.threads = 2}),
            "in: step 2 is cut short");
  EXPECT_TRUE(kept.empty());
}

TEST_F(Series, WhatDoesNotChangeRunsOnce) {
  engine = Engine({.cache_bytes = 0});
  const Graph graph{{series("fast", {0, 1, 2, 3}), series("slow", {1, 3}), supply("still", "f=7"),
                     add("a", "slow"), add("b", "still"), pair("ab", "a", "b"),
                     pair("all", "fast", "ab"), total("sum", "all"), keep("out", "sum"),
                     keep("slow_out", "a", "slow"), keep("still_out", "b", "still")}};
  const Report report = engine.run(graph);
  EXPECT_EQ(report.node("slow").executions, 2);
  EXPECT_EQ(report.node("ab").executions, 2);
  EXPECT_EQ(report.node("b").executions, 1);
  EXPECT_THAT(kept["kept"],
              ElementsAre("0: total=9", "1: total=109", "2: total=209", "3: total=409"));
  EXPECT_THAT(kept["slow"], ElementsAre("1: f=1", "3: f=101"));
  EXPECT_THAT(kept["still"], ElementsAre("f=8"));
}

TEST_F(Series, OneStepIsPickedByPositionOrTime) {
  const Graph graph{{series("in", {0.1F, 0.2F, 0.4F})}};
  EXPECT_EQ(executed(graph, {.step = 1}), "in");
  EXPECT_EQ(result(graph, "in", {.step = 1}), "f=100");
  EXPECT_EQ(result(graph, "in", {.step = -1}), "f=200");
  EXPECT_EQ(result(graph, "in", {.time = 0.1}), "f=0");
  EXPECT_EQ(result(graph, "in", {.time = 0.35}), "f=200");
  EXPECT_THAT(engine.run(graph, {.time = 0.35}).node("in").notes, ElementsAre(HasSubstr("step 2")));
  EXPECT_EQ(error(graph, {.step = 3}), "there is no step 3; the steps are 0 to 2");
  EXPECT_THAT(error(graph, {.time = 5}), HasSubstr("there is no time 5; the times run from 0.1"));
  EXPECT_EQ(error(graph, {.step = 0, .time = 0.1}), "pick a step or a time, not both");
  EXPECT_THAT(error({{supply("in", "f=1")}}, {.time = 0}), HasSubstr("not a series"));
}

}  // namespace
}  // namespace sluice::testing
