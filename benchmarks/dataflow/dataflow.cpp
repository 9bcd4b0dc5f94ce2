// What the engine and the program add to the filters' own time and memory.

#include <sluice/dataflow/declare.hpp>
#include <sluice/dataflow/engine.hpp>

#include "harness.hpp"
#include "process.hpp"

#include <fmt/format.h>

#include <fstream>

namespace sluice::bench {
namespace {

namespace fs = std::filesystem;

struct PassOptions {
  std::string field;
  Number value = 0;
  FieldNames carry;
};

const Registration pass =
    Declare<PassOptions>("pass", "Does nothing, with the parameters of a usual filter")
        .field(&PassOptions::field)
        .parameter("value", &PassOptions::value, "Tells one such node from another")
        .carry(&PassOptions::carry)
        .maps([](const Dataset& input, const PassOptions&, const Device&) { return input; });

/// A source and `count` nodes, in a chain or else each on the source.
Graph passing_graph(int count, bool is_chain) {
  const Dataset data{Image{{{2, 2, 2}}}, {{"f", Array<float>(8)}}};
  Graph graph{{{.name = "0", .source = memory_source({Block{.dataset = data}})}}};
  for (int i = 1; i <= count; ++i) {
    const std::string input = std::to_string(is_chain ? i - 1 : 0);
    graph.nodes.push_back({std::to_string(i), "pass", {{"input", input}, {"value", i}}});
  }
  return graph;
}

void time_overhead(Suite& suite) {
  const auto per_node = [&](const std::string& job, const Graph& graph, const auto& work) {
    if (!suite.wants(job)) return;
    const double milliseconds = suite.time([&] { return work(graph); }) / graph.nodes.size();
    suite.print({.job = job, .milliseconds = milliseconds, .target_milliseconds = 0.05});
  };
  const auto batch = [](const Graph& graph) { return Engine({.cache_bytes = 0}).run(graph); };
  Engine kept;
  per_node("overhead per node: chain of 3", passing_graph(2, true), batch);
  per_node("overhead per node: chain of 1000", passing_graph(999, true), batch);
  per_node("overhead per node: 1000 branches", passing_graph(999, false), batch);
  per_node("overhead per node: filling the cache", passing_graph(999, true),
           [](const Graph& graph) { return Engine().run(graph); });
  per_node("overhead per node: all from the cache", passing_graph(999, false),
           [&](const Graph& graph) { return kept.run(graph); });
}

void measure_series(Suite& suite, const fs::path& folder) {
  const std::string job = "series of 200 steps, whole process";
  if (!suite.wants(job)) return;
  run_to_success(folder, "generate --size 96 -o step.vti --encoding binary");
  const auto contour_steps = [&](int steps) {
    std::ofstream series(folder / "in.pvd");
    series << R"(<VTKFile type="Collection"><Collection>)";
    for (int step = 0; step < steps; ++step) {
      series << fmt::format(R"(<DataSet timestep="{}" file="step.vti"/>)", step);
    }
    series << "</Collection></VTKFile>" << std::flush;
    return run_to_success(folder, "contour in.pvd --values 1.2 -o out.pvd");
  };
  const ProcessCost few = contour_steps(20);
  const ProcessCost many = contour_steps(200);
  const double growth = many.peak_mebibytes / few.peak_mebibytes;
  suite.print({.job = job,
               .milliseconds = many.milliseconds,
               .remark = fmt::format("peak {:.1f} MiB, {:.2f} of 20 steps' (target 1.10{})",
                                     many.peak_mebibytes, growth, growth > 1.1 ? " MISSED" : "")});
}

void time_interruption(Suite& suite, const fs::path& folder) {
  const std::string job = "Ctrl-C to exit, worst of 8 moments";
  if (!suite.wants(job)) return;
  double worst = 0;
  for (int moment = 0; moment < 8; ++moment) {
    const ProcessCost cost = run_sluice(
        folder, "generate --size 512 --periods 16 ! contour ! merge-points -o stopped.vtp",
        50 + 40 * moment * moment);
    if (cost.exit_status == 0) break;
    if (fs::exists(folder / "stopped.vtp")) throw Error("an interrupted run left its output");
    worst = std::max(worst, cost.milliseconds);
  }
  suite.print({.job = job, .milliseconds = worst, .target_milliseconds = 200});
}

void compare_auto(Suite& suite, const fs::path& folder) {
  std::string isovalues = "-0.5";
  for (int i = -24; i <= 25; ++i) isovalues += fmt::format(",{}", i / 50.0);
  const std::vector<std::pair<std::string, std::string>> jobs{
      {"small", "--size 16 ! contour"},
      {"contour, sparse", "--size 512 ! contour --values 0.1"},
      {"contour, dense", "--size 512 --periods 16 ! contour --values 0.1"},
      {"threshold", "--size 512 ! threshold --min 0.8 --max 2"},
      {"merge points", "--size 512 --periods 8 ! contour --values 0.1 ! merge-points"},
      {"histogram", "--size 512"},
      {"sweep of 51", "--size 256 --periods 16 ! contour --sweep contour.values=" + isovalues}};
  const bool has_gpu = run_sluice(folder, "generate --size 2 --device cuda").exit_status == 0;
  for (const auto& [name, chain] : jobs) {
    if (!suite.wants("auto: " + name)) continue;
    const auto on = [&](const char* device) {
      const std::string arguments =
          fmt::format("generate {} ! histogram --device {}", chain, device);
      return suite.median([&] { return run_to_success(folder, arguments).milliseconds; });
    };
    const double host = on("cpu");
    const double gpu = has_gpu ? on("cuda") : host;
    suite.print(
        {.job = "auto: " + name,
         .milliseconds = on("auto"),
         .peer = gpu < host ? "--device cuda" : "--device cpu",
         .peer_milliseconds = std::min(host, gpu),
         .target_ratio = 0.91,
         .remark = has_gpu ? fmt::format("the other: {:.0f} ms", std::max(host, gpu)) : ""});
  }
}

}  // namespace
}  // namespace sluice::bench

int main(int argc, char** argv) {
  using namespace sluice::bench;
  Suite suite(argc, argv);
  return run_in_scratch_folder(suite, [&](const fs::path& folder) {
    // First, since a child's peak memory is never reported as less than its parent's.
    measure_series(suite, folder);
    time_overhead(suite);
    time_interruption(suite, folder);
    compare_auto(suite, folder);
  });
}
