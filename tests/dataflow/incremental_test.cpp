#include <sluice/dataflow/sweep.hpp>

#include "stand_ins.hpp"

#include <random>

namespace sluice::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

using Incremental = EngineTest;

TEST_F(Incremental, AnEditRerunsOnlyWhatIsDownstreamOfIt) {
  Graph graph{{supply("in", "f=1"), add("a", "in"), add("b", "a"), add("c", "b"),
               add("side", "a", {{"amount", 5}})}};
  EXPECT_EQ(executed(graph), "in a b c side");
  EXPECT_EQ(executed(graph), "");
  graph.set("b.amount=10");
  EXPECT_EQ(executed(graph), "b c");
  EXPECT_EQ(result(graph, "c"), "f=13");
  graph.set("b.amount=1.0");
  EXPECT_EQ(executed(graph), "") << "undoing the edit finds the earlier results";
  graph.set("c.activates=false");
  graph.node("side").name = "renamed";
  EXPECT_EQ(executed(graph), "");
}

TEST_F(Incremental, AJoinFollowsItsInputsOrderAndNames) {
  Graph graph{{supply("x", "f=1"), supply("y", "f=2"), pair("both", "x", "y")}};
  EXPECT_EQ(result(graph, "both"), "(x: f=1)(y: f=2)");
  graph.set("both.input=y,x");
  EXPECT_EQ(result(graph, "both"), "(y: f=2)(x: f=1)");
  graph.node("x").name = "z";
  graph.set("both.input=y,z");
  EXPECT_EQ(result(graph, "both"), "(y: f=2)(z: f=1)");
}

TEST_F(Incremental, AFileIsReadAgainOnceItChanges) {
  const auto path = file("in.txt", "f=1");
  const Graph graph{{load("in", path), add("a", "in")}};
  EXPECT_EQ(executed(graph), "in a");
  EXPECT_EQ(executed(graph), "");
  for (int value = 2; value < 6; ++value) {
    const auto time = std::filesystem::last_write_time(path);
    file("in.txt", "f=" + std::to_string(value));
    std::filesystem::last_write_time(path, time);
    EXPECT_EQ(result(graph, "a"), "f=" + std::to_string(value + 1)) << "same size and time";
  }
  std::filesystem::remove(path);
  EXPECT_THAT(error(graph), HasSubstr("in: cannot read"));
}

TEST_F(Incremental, NothingIsRememberedOfMemoryThatMayChange) {
  std::vector<double> values{1};
  Dataset lent = dataset("f=0");
  lent.point_fields[0].values = Array<double>::borrow(values, nullptr, Lending::may_change);
  const Graph graph{{supply("in", {.dataset = lent}), add("a", "in")}};
  EXPECT_EQ(result(graph, "a"), "f=2");
  values[0] = 7;
  EXPECT_EQ(result(graph, "a"), "f=8");
}

TEST_F(Incremental, AFailedNodeIsNeverTakenForDone) {
  bool fails = true;
  hooks["flaky"] = [&](const Dataset&, const Device&) {
    if (fails) throw Error("no luck");
  };
  const Graph graph{{supply("in", "f=1"), add("a", "in"), add("b", "a", {{"hook", "flaky"}}),
                     keep("out", "b"), keep("early", "a", "early")}};
  EXPECT_EQ(error(graph), "b: no luck");
  EXPECT_EQ(error(graph), "b: no luck");
  EXPECT_TRUE(kept.empty()) << "no sink commits in a run that fails";
  fails = false;
  EXPECT_EQ(executed(graph), "b out early");
  EXPECT_THAT(kept["kept"], ElementsAre("f=4"));
}

TEST_F(Incremental, TheLeastRecentlyUsedResultsMakeWay) {
  constexpr std::size_t result_bytes = 80'000;
  engine = Engine({.cache_bytes = 3 * result_bytes + 10'000});
  Graph graph{{supply("in", "f=0", 10'000), add("a", "in")}};
  const auto with_amount = [&](int amount) {
    graph.node("a").settings["amount"] = amount;
    return executed(graph);
  };
  EXPECT_EQ(with_amount(1), "in a");
  EXPECT_EQ(with_amount(2), "a");
  EXPECT_EQ(with_amount(1), "");
  EXPECT_EQ(with_amount(3), "a");
  EXPECT_EQ(with_amount(1), "");
  EXPECT_EQ(with_amount(2), "a");
  EXPECT_GE(engine.cached_bytes(), 3 * result_bytes);
  EXPECT_LE(engine.cached_bytes(), 3 * result_bytes + 10'000);
  engine.clear_cache();
  EXPECT_EQ(engine.cached_bytes(), 0);
}

TEST_F(Incremental, AnArrayThatResultsShareCountsOnce) {
  engine.run({{supply("in", "f=0", 10'000), pair("both", "in", "in")}});
  EXPECT_LT(engine.cached_bytes(), 90'000);
}

TEST_F(Incremental, ABatchRunFreesEachResultAfterItsLastUse) {
  engine = Engine({.cache_bytes = 0});
  std::vector<std::weak_ptr<Buffer>> inputs;
  std::vector<Id> alive;
  hooks["watch"] = [&](const Dataset& input, const Device&) {
    inputs.push_back(input.point_fields[0].values.buffer());
    alive.push_back(std::ranges::count(inputs, false, &std::weak_ptr<Buffer>::expired));
  };
  const Settings watched{{"hook", "watch"}};
  engine.run({{load("in", file("in.txt", "f=1")), add("a", "in", watched), add("b", "a", watched),
               add("c", "b", watched), add("d", "c", watched)}});
  EXPECT_THAT(alive, ElementsAre(1, 1, 1, 1));
}

TEST_F(Incremental, ABranchEndsBeforeTheNextBegins) {
  const Graph graph{{supply("in", "f=1"), add("a", "in"), add("b", "in", {{"amount", 2}}),
                     add("after_a", "a", {{"amount", 10}}), add("after_b", "b", {{"amount", 10}})}};
  engine.run(graph, {.threads = 1});
  EXPECT_THAT(added, ElementsAre("f=2", "f=12", "f=3", "f=13"));
}

TEST_F(Incremental, AMemoryLimitIsKeptOrTheRunFails) {
  const Graph graph{{supply("in", "f=0", 100'000), add("a", "in"), add("b", "a"), add("c", "b")}};
  engine = Engine({.cache_bytes = 0});
  EXPECT_EQ(error(graph, {.memory_limit = 3 << 20}), "no error");
  EXPECT_EQ(error(graph, {.memory_limit = 1 << 20}),
            "a: out of memory: the run would go over the memory limit of 1 MiB");
}

TEST_F(Incremental, OnlyWhatTheTargetsNeedIsCheckedAndRun) {
  const Graph graph{
      {supply("in", "f=1"), add("a", "in"), add("wrong", "nowhere"), keep("out", "a")}};
  EXPECT_EQ(executed(graph, {.targets = {"a"}}), "in a");
  EXPECT_TRUE(kept.empty());
}

TEST_F(Incremental, ASweepReadsOnceWhicheverFieldsItGoesThrough) {
  engine = Engine({.cache_bytes = 0});
  const Graph graph{{load("in", file("in.txt", "f=1 g=2 h=3")), total("sum", "in"),
                     keep("out", "sum", "sum-{value}")}};
  EXPECT_EQ(executed(expand_sweeps(graph, {"sum.field=f,g"})), "in sum[f] out[f] sum[g] out[g]");
  EXPECT_THAT(loaded, ElementsAre("f=1 g=2"));
  EXPECT_THAT(kept["sum-f"], ElementsAre("total=1"));
  EXPECT_THAT(kept["sum-g"], ElementsAre("total=2"));
}

using FieldRequests = EngineTest;

TEST_F(FieldRequests, AFieldThatNobodyUsesIsNeitherReadNorCarried) {
  Graph graph{{load("in", file("in.txt", "a=1 b=2 c=3")), add("step", "in", {{"field", "a"}}),
               total("sum", "step", {{"field", "b"}})}};
  EXPECT_EQ(result(graph, "sum"), "total=2");
  EXPECT_THAT(loaded, ElementsAre("a=1 b=2"));
  EXPECT_THAT(added, ElementsAre("b=2"));
  EXPECT_EQ(result(graph, "step"), "a=2 b=2 c=3") << "a target keeps all that it carries";
  graph.set("sum.field=c");
  EXPECT_EQ(executed(graph), "sum") << "a result with more fields serves too";
}

TEST_F(FieldRequests, TheDefaultFieldAloneIsRead) {
  const Graph graph{
      {load("in", file("in.txt", "a=1 b*=2 c=3")), add("step", "in"), total("sum", "step")}};
  EXPECT_EQ(result(graph, "sum"), "total=3");
  EXPECT_THAT(loaded, ElementsAre("b*=2"));
}

TEST_F(FieldRequests, ErrorsListEveryField) {
  Graph graph{{load("in", file("in.txt", "a=1 b=2 c=3")), add("step", "in", {{"field", "a"}}),
               total("sum", "step", {{"field", "d"}})}};
  EXPECT_EQ(error(graph), "sum: no field is named 'd'; the fields are a, b, c");
  graph.set("sum.field=");
  EXPECT_EQ(error(graph), "sum: name a field, since none is active; the fields are a, b, c");
  graph.set("sum.field=a");
  graph.set("step.carry=a,e");
  EXPECT_EQ(error(graph), "step: no field is named 'e'; the fields are a, b, c");
}

TEST_F(FieldRequests, TheOnlyFieldThatWasReadIsNotTakenForTheOnlyOne) {
  const Graph graph{{load("in", file("in.txt", "a=1 b=2 cell:c*=3")),
                     add("step", "in", {{"field", "a"}, {"drops_cell_fields", true}}),
                     total("sum", "step")}};
  EXPECT_EQ(error(graph), "sum: name a field, since none is active; the fields are a, b");
}

/// Makes graphs of two files and five other nodes, and edits them blindly.
class RandomEdits : public EngineTest {
 protected:
  template <class T>
  T any_of(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  Node random_file(const std::string& name) {
    std::string contents;
    for (const std::string field : {"a", "b", "cell:c"}) {
      if (random_() % 5 == 0) continue;
      const bool is_active = contents.find('*') == std::string::npos && random_() % 3 == 0;
      contents += field + (is_active ? "*=" : "=") + std::to_string(random_() % 9) + ' ';
    }
    return load(name, file(name, contents));
  }

  Node random_node(std::size_t position) {
    const std::string name = "n" + std::to_string(position);
    const auto earlier = [&] { return "n" + std::to_string(random_() % std::min(position, 5UL)); };
    if (position < 2) return random_file(name);
    const std::string field = any_of({"", "", "a", "b", "c"});
    if (position >= 5) return total(name, earlier(), {{"field", field}});
    if (random_() % 5 == 0) return pair(name, earlier(), earlier());
    return add(name, earlier(),
               {{"field", field},
                {"amount", random_() % 3},
                {"activates", random_() % 3 == 0},
                {"drops_cell_fields", random_() % 5 == 0},
                {"carry", any_of({"all", "all", "all", "a", "a,b", "none"})}});
  }

  static std::string outcome(Engine& runner, const Graph& graph, const std::string& node,
                             bool reads_every_field) {
    try {
      return show(
          *runner.compute(graph, node, {.threads = 1, .read_every_field = reads_every_field}));
    } catch (const Error& failure) {
      return std::string("error: ") + failure.what();
    }
  }

  std::mt19937 random_{20260};
};

TEST_F(RandomEdits, AlwaysGiveWhatAFreshRunOnEveryFieldGives) {
  int errors = 0;
  constexpr int edits = 3000;
  Graph graph;
  for (std::size_t position = 0; position < 7; ++position)
    graph.nodes.push_back(random_node(position));
  for (int edit = 0; edit < edits; ++edit) {
    if (edit % 1000 == 0) engine = Engine({.cache_bytes = edit == 1000 ? 5'000UL : 1UL << 20});
    const std::size_t position = edit % 25 == 0 ? random_() % 2 : 2 + random_() % 5;
    graph.nodes[position] = random_node(position);
    const std::string target = any_of({"n3", "n4", "n5", "n5", "n6", "n6"});
    Engine fresh({.cache_bytes = 0});
    const std::string expected = outcome(fresh, graph, target, true);
    ASSERT_EQ(outcome(engine, graph, target, false), expected) << "after edit " << edit;
    ASSERT_EQ(outcome(fresh, graph, target, false), expected) << "after edit " << edit;
    errors += expected.starts_with("error") ? 1 : 0;
  }
  EXPECT_GT(errors, edits / 10);
  EXPECT_LT(errors, edits - edits / 5);
}

}  // namespace
}  // namespace sluice::testing
