#include <sluice/dataflow/declare.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/pipeline.hpp>
#include <sluice/dataflow/plan.hpp>
#include <sluice/dataflow/sweep.hpp>

#include "stand_ins.hpp"

#include <cmath>

namespace sluice::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// The message of the Error that `work` throws.
std::string refusal(FunctionRef<void()> work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Values, IntegersAreExactAndTheRestAreDoubles) {
  EXPECT_EQ(parse_number("9007199254740993"), 9007199254740993.0L);
  EXPECT_EQ(parse_number("18446744073709551615"), 18446744073709551615.0L);
  EXPECT_EQ(parse_number(" +0.1 "), Number{0.1});
  EXPECT_EQ(parse_number("-inf"), -INFINITY);
  for (const char* wrong : {"", "1,5", "1e999", "0x10", "+-1", "1 2"}) {
    EXPECT_EQ(parse_number(wrong), std::nullopt) << wrong;
  }
  for (const char* text :
       {"-9223372036854775807", "18446744073709551615", "0.1", "1e+300", "inf"}) {
    EXPECT_EQ(format_number(*parse_number(text)), text);
  }
}

TEST(Values, AListItemWithACommaIsQuoted) {
  EXPECT_THAT(split_list(R"(-1, "a,b" ,it's,'x''y')"), ElementsAre("-1", "a,b", "it's", "x'y"));
  EXPECT_THAT(split_list(to_text(Value::List{"a,\"b\"", " c"})), ElementsAre("a,\"b\"", " c"));
  EXPECT_EQ(refusal([] { split_list("a,\"b"); }), "the quote in '\"b' is not closed");
}

TEST(Values, AmountsOfMemoryHaveUnits) {
  EXPECT_EQ(parse_bytes("4G"), std::size_t{4} << 30);
  EXPECT_EQ(parse_bytes("1.5 MiB"), 3 << 19);
  EXPECT_EQ(parse_bytes("192mb"), 192 << 20);
  for (const char* wrong : {"", "G", "0", "-1G", "4 apples", "99999999T"}) {
    EXPECT_THROW(parse_bytes(wrong), UsageError) << wrong;
  }
}

TEST(Names, TheNearestIsOfferedOnlyIfItIsNear) {
  const std::vector<std::string> names{"field", "min", "max", "tolerance"};
  EXPECT_EQ(nearest_name("feild", names), "field");
  EXPECT_EQ(nearest_name("MAX", names), "max");
  EXPECT_EQ(nearest_name("minimum", names), "min");
  EXPECT_EQ(nearest_name("tol", names), "tolerance");
  EXPECT_EQ(nearest_name("colour", names), std::nullopt);
}

enum class Flavour : std::uint8_t { sweet, sour };

struct SampleOptions {
  int count = 3;
  Flavour flavour = Flavour::sour;
  std::array<double, 3> origin{0, 0, 1};
  std::vector<Number> values;
  Component component;
};

const Registration sample =
    Declare<SampleOptions>("sample", "")
        .parameter("count", &SampleOptions::count, "")
        .at_least(1)
        .choice("flavour", &SampleOptions::flavour, {"sweet", "sour"}, "")
        .parameter("origin", &SampleOptions::origin, "")
        .parameter("values", &SampleOptions::values, "")
        .component(&SampleOptions::component)
        .makes([](const SampleOptions&, const Device&) { return Dataset{}; });

SampleOptions options_from(Settings settings) {
  return std::any_cast<SampleOptions>(
      make_plan({{{"s", "sample", std::move(settings)}}})[0].options);
}

TEST(Declarations, TakeTheirDefaultsFromTheOptions) {
  std::vector<std::string> defaults;
  for (const Parameter& parameter : find_node_type("sample")->parameters) {
    defaults.push_back(to_text(parameter.default_value.value_or("-")));
  }
  EXPECT_THAT(defaults, ElementsAre("3", "sour", "0,0,1", "-", "-"));
}

TEST(Declarations, FillTheOptionsFromValuesOrText) {
  const SampleOptions options = options_from({{"count", "1e1"},
                                              {"flavour", "sweet"},
                                              {"origin", "-1,2,3.5"},
                                              {"values", 7},
                                              {"component", "2"}});
  EXPECT_EQ(options.count, 10);
  EXPECT_EQ(options.flavour, Flavour::sweet);
  EXPECT_THAT(options.origin, ElementsAre(-1, 2, 3.5));
  EXPECT_THAT(options.values, ElementsAre(7));
  EXPECT_EQ(options.component, Component::at(2));
}

TEST(Declarations, RefuseWhatTheTypeCannotHold) {
  const auto with = [](const char* key, const Value& value) {
    return refusal([&] { options_from({{key, value}}); });
  };
  EXPECT_EQ(with("count", 2.5), "s: count takes a whole number, not '2.5'");
  EXPECT_EQ(with("count", 0), "s: count takes at least 1, not '0'");
  EXPECT_EQ(with("count", 1e10), "s: count takes at most 2147483647, not '10000000000'");
  EXPECT_EQ(with("count", true), "s: count takes a whole number, not 'true'");
  EXPECT_EQ(with("origin", "1,2"), "s: origin takes 3 items, not '1,2'");
  EXPECT_EQ(with("values", "1,nan"), "s: values takes a number, not 'nan'");
  EXPECT_EQ(with("component", "any"),
            "s: component takes a position from 0, or magnitude, not 'any'");
  EXPECT_EQ(with("flavour", "swet"),
            "s: flavour cannot be 'swet' (did you mean sweet?); the choices are sweet, sour");
}

class PipelineFiles : public EngineTest {
 protected:
  std::vector<std::string> mistakes_in(const std::string& text) {
    std::vector<std::string> lines;
    for (const auto& [line, message] : PipelineFile(file("job.toml", text)).mistakes()) {
      lines.push_back(std::to_string(line) + ": " +
                      message.substr(0, message.find("; the choices")));
    }
    return lines;
  }

  std::string refusal_of(const std::string& text) {
    return refusal([&] { PipelineFile(file("job.toml", text)); });
  }
};

TEST_F(PipelineFiles, EveryMistakeIsReportedWithItsLine) {
  const std::vector<std::string> expected{
      "2: no part of a pipeline file is named 'node' (did you mean nodes?)",
      "3: in: path is needed",
      "5: in: no parameter of load is named 'paht' (did you mean path?)",
      "7: odd: no type of node is named 'totl' (did you mean total?)",
      "10: sum: no node is named 'inn' (did you mean in?)",
      "13: a: add takes a mesh, but sum gives a table",
      "14: a: an amount of 13 is unlucky",
      "15: a: activates takes true or false, not 'maybe'",
      "16: a: hook must be a number, text, true, false or a list of those",
      "19: y: the nodes form a cycle: x -> y -> x",
      "20: out: input is needed: the name of the node that feeds this one",
      "21: again: out is a keep node, which has no output",
      "21: again: out writes '" + (folder / "./same").string() + "' too",
      "23: device cannot be 'gpu' (did you mean cpu?)"};
  EXPECT_EQ(mistakes_in(R"(version = 1
node = 3
[nodes.in]
type = "load"
paht = "in.txt"
[nodes.odd]
type = "totl"
[nodes.sum]
type = "total"
input = "inn"
[nodes.a]
type = "add"
input = "sum"
amount = 13
activates = "maybe"
hook = 2026-01-01
[nodes]
x = {type = "add", input = "y"}
y = {type = "add", input = "x"}
out = {type = "keep", path = "same"}
again = {type = "keep", input = "out", path = "./same"}
[run]
device = "gpu"
)"),
            expected);
}

TEST_F(PipelineFiles, ALaterVersionIsRefusedByName) {
  EXPECT_THAT(
      refusal_of("version = 2\nwhatever = [{}]"),
      HasSubstr(
          "job.toml:1: this pipeline is of version 2, and this Sluice reads up to version 1"));
}

TEST_F(PipelineFiles, WhatIsNoPipelineIsRefused) {
  EXPECT_THAT(refusal_of("version = 1\n[nodes.a\n"), HasSubstr("job.toml:2: this is not TOML"));
  EXPECT_THAT(refusal_of(std::string(5 << 20, '#')), HasSubstr("over the limit of 4 MiB"));
  EXPECT_THAT(refusal_of("a = " + std::string(100'000, '[')), HasSubstr("nested"));
  std::string deep_key;
  for (int i = 0; i < 300'000; ++i) deep_key += "\"a,\".";
  EXPECT_THAT(refusal_of(deep_key + "a = 1"), HasSubstr("a key has more than 32 parts"));
  EXPECT_THAT(refusal_of("b = {c = '''\n''', " + deep_key + "a = 1}"),
              HasSubstr("more than 32 parts"));
  EXPECT_THAT(refusal([&] { PipelineFile{folder}; }), HasSubstr("Is a directory"));
  EXPECT_THAT(mistakes_in(""), ElementsAre(HasSubstr("has no nodes")));
}

// This text is the format's version 1. It must open, with this result, in every later release.
constexpr const char* version_1 = R"(version = 1

[nodes.in]
type = "load"
path = "data/in.txt"

[nodes."one \"more\""]
type = "add"
input = "in"
field = "f"
amount = "18446744073709551615"
activates = true
carry = ["f", "g,h"]

[nodes.out]
type = "keep"
input = "one \"more\""
path = "out-{value}"

[run]
threads = 2
sweep = ["in.path=data/in.txt,other.txt"]

[view]
zoom = 2.5
)";

TEST_F(PipelineFiles, Version1OpensRunsAndIsSavedAsItWas) {
  std::filesystem::create_directory(folder / "data");
  file("data/in.txt", "f=1 g,h=2 i=3");
  file("other.txt", "f=2 g,h=3");
  PipelineFile opened(file("job.toml", version_1));
  EXPECT_TRUE(opened.mistakes().empty());
  EXPECT_EQ(to_toml(opened.pipeline, folder), version_1);
  opened.set("one \"more\".amount=5");
  engine.run(expand_sweeps(opened.pipeline.graph, opened.pipeline.sweeps));
  EXPECT_THAT(kept[folder / "out-in"], ElementsAre("f*=6 g,h=2"));
  EXPECT_THAT(kept[folder / "out-other"], ElementsAre("f*=7 g,h=3"));
}

TEST_F(PipelineFiles, AByteOrderMarkAndWindowsLineEndsChangeNothing) {
  std::string text = "\xef\xbb\xbf";
  for (const char letter : std::string_view(version_1))
    text.append(letter == '\n' ? "\r" : "") += letter;
  EXPECT_EQ(to_toml(PipelineFile(file("job.toml", text)).pipeline, folder), version_1);
}

using Sweeps = EngineTest;

TEST_F(Sweeps, SeveralGiveEveryCombination) {
  const Graph graph{{supply("in", "f=0"), add("a", "in"), add("b", "a"),
                     keep("out", "b", "{a.amount}+{b.amount}")}};
  const Report report = engine.run(expand_sweeps(graph, {"a.amount=1,2", "b.amount=10,20"}));
  EXPECT_EQ(std::ranges::count(report.nodes, "add", &NodeReport::type), 6);
  EXPECT_EQ(kept.size(), 4);
  EXPECT_THAT(kept["2+10"], ElementsAre("f=12"));
}

TEST_F(Sweeps, AreRefusedWhereOutputsWouldCollide) {
  const Graph graph{{supply("in", "f=0"), add("a", "in"), keep("out", "a", "x.vtp")}};
  const auto sweeping = [&](const char* sweep) {
    return refusal([&] { expand_sweeps(graph, {sweep}); });
  };
  EXPECT_EQ(sweeping("a.amount=1,2"),
            "out: every run of the sweep would write 'x.vtp'; put {value} in the path");
  EXPECT_EQ(sweeping("a.amount=1,1"), "the sweep lists '1' twice");
  EXPECT_THAT(sweeping("aa.amount=1"), HasSubstr("no node is named 'aa' (did you mean a?)"));
  EXPECT_THAT(sweeping("amount=1.5"), HasSubstr("not of the form NODE.PARAMETER=VALUE"));
}

}  // namespace
}  // namespace sluice::testing
