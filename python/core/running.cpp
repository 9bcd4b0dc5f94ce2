// Graphs from Python's nodes, and what running them gives.

#include <sluice/dataflow/pipeline.hpp>
#include <sluice/dataflow/plan.hpp>
#include <sluice/dataflow/run_settings.hpp>
#include <sluice/dataflow/sweep.hpp>

#include "held_data.hpp"
#include "values.hpp"
#include "work.hpp"

#include <set>

namespace sluice::python {
namespace {

/// From tuples of name, type, settings and Data or None.
Graph graph_of(const nb::list& nodes) {
  Graph graph;
  for (const nb::handle node : nodes) {
    graph.nodes.push_back({text_of(node[0]), text_of(node[1]), settings_of(nb::dict(node[2]))});
    if (!node[3].is_none()) graph.nodes.back().source = nb::cast<const DataHandle&>(node[3]).held;
  }
  return graph;
}

/// Checks a node's parameters, whatever its inputs may be.
void check_node(const nb::str& type_name, const nb::dict& settings) {
  Node node{text_of(type_name), text_of(type_name), settings_of(settings)};
  const NodeType& type = *find_node_type(node.type);
  for (const Port& port : type.inputs) node.settings[port.name] = "";
  for (const Mistake& mistake : find_mistakes(Graph{{std::move(node)}})) {
    if (type.find_port(mistake.key) == nullptr) throw NodeError(type.name, mistake.message, true);
  }
}

nb::list reports_of(const Report& report) {
  return list_of(report.nodes, [](const NodeReport& node) {
    return nb::make_tuple(to_python(node.name), to_python(node.type), to_python(node.device),
                          node.seconds, node.cached(), list_of(node.notes, to_python));
  });
}

Report run_without_gil(const Graph& graph, const RunOptions& options) {
  Engine shared = engine();  // Another thread may give it a new cache meanwhile.
  Report report;
  work([&] { report = shared.run(graph, options); });
  return report;
}

/// Data that is on a GPU already is worked on there.
void follow_data(const Graph& graph, RunOptions& options) {
  for (const Node& node : graph.nodes) {
    const auto* held = static_cast<const HeldData*>(node.source.get());
    if (options.device == "auto" && held != nullptr && held->device() != "cpu") {
      options.device = held->device();
    }
  }
}

/// Runs the last of the nodes. Returns its output, or None for a sink, and the nodes' reports.
nb::tuple run(const nb::list& nodes, const nb::dict& settings) {
  const Graph graph = graph_of(nodes);
  const Node& target = graph.nodes.back();
  RunOptions options = to_run_options(settings_of(settings));
  options.targets = {target.name};
  follow_data(graph, options);
  SharedData result;
  if (target.source || find_node_type(target.type)->output) {
    if (!options.step && !options.time) options.step = 0;
    options.on_result = [&](const Node&, const SharedData& data, auto) { result = data; };
  }
  const Report report = run_without_gil(graph, options);
  const nb::object output =
      result ? nb::cast(DataHandle(*result, report.node(target.name).device, true)) : nb::none();
  return nb::make_tuple(output, reports_of(report));
}

nb::list times_of(const nb::list& nodes) {
  const Graph graph = graph_of(nodes);
  std::set<double> times;
  work([&] {
    for (const PlannedNode& planned : make_plan(graph)) {
      if (!planned.type->open_source) continue;
      for (const double time : planned.type->open_source(planned.options)->times()) {
        times.insert(time);
      }
    }
  });
  return list_of(times, std::identity{});
}

nb::list run_file(const nb::str& path, const nb::dict& changes, const nb::dict& settings) {
  PipelineFile file(text_of(path));
  Pipeline& pipeline = file.pipeline;
  for (const auto& [key, value] : settings_of(changes)) {
    const Assignment place(key + '=');
    pipeline.graph.node(place.node).settings[place.key] = value;
  }
  if (settings.contains("step") || settings.contains("time")) {
    pipeline.run.erase("step");
    pipeline.run.erase("time");
  }
  for (const auto& [key, value] : settings_of(settings)) pipeline.run[key] = value;
  for (const auto& [line, message] : file.mistakes()) {
    throw UsageError(text_of(path) + (line > 0 ? ':' + std::to_string(line) : "") + ": " + message);
  }
  return reports_of(run_without_gil(expand_sweeps(pipeline.graph, pipeline.sweeps),
                                    to_run_options(pipeline.run)));
}

void set_cache_limit(const nb::str& size) {
  const std::string text = text_of(size);
  // The old cache is freed only once the new one is in place, since that can run Python's code.
  const Engine old =
      std::exchange(engine(), Engine({.cache_bytes = text == "0" ? 0 : parse_bytes(text)}));
}

}  // namespace

void bind_running(nb::module_& module) {
  module.def("check_node", check_node);
  module.def("run", run);
  module.def("times", times_of);
  module.def("run_file", run_file);
  module.def("save_pipeline", [](const nb::list& nodes, const nb::str& path) {
    save_pipeline({graph_of(nodes)}, text_of(path));
  });
  module.def("cached_bytes", [] { return engine().cached_bytes(); });
  module.def("clear_cache", [] { Engine(engine()).clear_cache(); });
  module.def("set_cache_limit", set_cache_limit);
}

}  // namespace sluice::python
