#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/plan.hpp>
#include <sluice/dataflow/sweep.hpp>
#include <sluice/gui/model/document.hpp>
#include <sluice/render/flow.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace sluice::gui {
namespace {

/// An empty `to` disconnects.
void replace_input(Node& node, const std::string& from, const std::string& to) {
  const NodeType* type = find_node_type(node.type);
  for (const Port& port : type == nullptr ? std::vector<Port>(1) : type->inputs) {
    if (!node.settings.contains(port.name)) continue;
    Value::List names;
    for (const Value& name : names_in(node.settings[port.name])) {
      const std::string kept = to_text(name) == from ? to : to_text(name);
      if (!kept.empty()) names.emplace_back(kept);
    }
    const bool is_single = names.size() == 1 && !port.takes_several;
    put(node.settings, port.name,
        names.empty() ? std::nullopt : std::optional(is_single ? names.front() : Value(names)));
  }
}

bool is_sweep_of(const std::string& sweep, const std::string& node) {
  return sweep.starts_with(node) && sweep.rfind('.', sweep.find('=')) == node.size();
}

/// In a sweep's output paths, {NODE.PARAMETER} stands for the value.
void rename_in_output_path(Node& node, const std::string& from, const std::string& to) {
  if (render::output_of(node) || !node.settings.contains("path")) return;
  std::string path = to_text(node.settings["path"]);
  for (std::size_t at = 0; (at = path.find('{' + from + '.', at)) != std::string::npos; ++at) {
    path.replace(at + 1, from.size(), to);
  }
  node.settings["path"] = path;
}

bool says_the_same(const Draft& a, const Draft& b) {
  const auto is_same = [](const Node& x, const Node& y) {
    return x.name == y.name && x.type == y.type && x.settings == y.settings;
  };
  return std::ranges::equal(a.pipeline.graph.nodes, b.pipeline.graph.nodes, is_same) &&
         a.pipeline.run == b.pipeline.run && a.view == b.view;
}

}  // namespace

void put(Settings& settings, const std::string& key, const std::optional<Value>& value) {
  if (value) {
    settings[key] = *value;
  } else {
    settings.erase(key);
  }
}

bool can_feed(const Graph& graph, const std::string& from, const Node& to, const Port& port) {
  const Node* feeder = render::find_node(graph, from);
  const auto output = feeder == nullptr ? std::nullopt : render::output_of(*feeder);
  return output && std::ranges::count(port.accepts, *output) > 0 &&
         render::find_node(render::upstream_of(graph, from), to.name) == nullptr;
}

void Draft::add(Node node) {
  if (pipeline.graph.nodes.size() >= Document::most_nodes) {
    throw Error(fmt::format("the viewer takes {} nodes at most", Document::most_nodes));
  }
  selected = node.name = pipeline.graph.unused_name(node.name);
  pipeline.graph.nodes.push_back(std::move(node));
}

void Draft::remove(const std::string& name) {
  const std::string input = render::first_input_of(pipeline.graph.node(name));
  std::vector<Node>& nodes = pipeline.graph.nodes;
  std::erase_if(nodes, [&](const Node& node) { return node.name == name; });
  for (Node& node : nodes) replace_input(node, name, input);
  std::erase_if(pipeline.sweeps,
                [&](const std::string& sweep) { return is_sweep_of(sweep, name); });
  view.looks.erase(name);
  const bool has_input = render::find_node(pipeline.graph, input) != nullptr;
  selected = has_input ? input : nodes.empty() ? "" : nodes.back().name;
}

void Draft::rename(const std::string& from, const std::string& to) {
  if (from == to) return;
  if (to.empty() || to.find('=') != std::string::npos) {
    throw UsageError("a node needs a name, without = in it");
  }
  if (render::find_node(pipeline.graph, to) != nullptr) {
    throw UsageError("another node is named " + in_quotes(to));
  }
  pipeline.graph.node(from).name = to;
  for (Node& node : pipeline.graph.nodes) {
    replace_input(node, from, to);
    if (!pipeline.sweeps.empty()) rename_in_output_path(node, from, to);
  }
  for (std::string& sweep : pipeline.sweeps) {
    if (is_sweep_of(sweep, from)) sweep.replace(0, from.size(), to);
  }
  if (auto look = view.looks.extract(from)) view.looks[to] = std::move(look.mapped());
  if (selected == from) selected = to;
}

Document::Document(Draft draft, std::filesystem::path path, bool is_saved)
    : current_{std::move(draft), "", is_saved ? 0U : 1U}, path_(std::move(path)), last_serial_(1) {}

bool Document::edit(const std::string& label, FunctionRef<void(Draft&)> change, Gesture gesture) {
  Revision next{current_.draft, label, ++last_serial_};
  change(next.draft);
  std::erase_if(next.draft.view.looks, [](const auto& entry) { return entry.second.empty(); });
  if (says_the_same(next.draft, current_.draft)) return false;
  if (!is_dragging_ || gesture == Gesture::once) past_.push_back(std::move(current_));
  is_dragging_ = gesture == Gesture::dragging;
  current_ = std::move(next);
  future_.clear();
  return true;
}

void Document::travel(std::vector<Revision>& from, std::vector<Revision>& to) {
  if (from.empty()) return;
  to.push_back(std::exchange(current_, std::move(from.back())));
  from.pop_back();
  is_dragging_ = false;
}

void Document::mark_saved(std::filesystem::path path) {
  path_ = std::move(path);
  saved_serial_ = current_.serial;
}

Draft read_draft(const std::filesystem::path& path, std::vector<std::string>& remarks) {
  // Read by a relative path, its relative paths stay relative when it is saved.
  const PipelineFile file(
      std::filesystem::proximate(path.has_parent_path() ? path.parent_path() : ".") /
      path.filename());
  const Graph& graph = file.pipeline.graph;
  if (graph.nodes.size() > Document::most_nodes) {
    throw Error(fmt::format("{} has {} nodes, and the viewer takes {} at most", path.string(),
                            graph.nodes.size(), Document::most_nodes));
  }
  Draft draft{file.pipeline, render::View(file.pipeline.view)};
  for (const auto& [line, message] : file.mistakes()) {
    remarks.push_back(line > 0 ? fmt::format("line {}: {}", line, message) : message);
  }
  if (!draft.view.stage().mistake.empty()) remarks.push_back(draft.view.stage().mistake);
  std::erase_if(draft.view.looks, [&](const auto& entry) {
    if (render::find_node(graph, entry.first) != nullptr) return false;
    remarks.push_back("the view names " + in_quotes(entry.first) + ", which is no node");
    return true;
  });
  for (const Node* node : render::in_flow_order(graph)) {
    if (draft.selected.empty() || render::is_visible(graph, draft.view, node->name)) {
      draft.selected = node->name;
    }
  }
  return draft;
}

void resolve_paths(Pipeline& pipeline) {
  const auto resolved = [](const std::filesystem::path& path) {
    return (file_identity(path.has_parent_path() ? path.parent_path() : ".") / path.filename())
        .string();
  };
  for (std::string& sweep : pipeline.sweeps)
    sweep = with_swept_paths(pipeline.graph, sweep, resolved);
  for (Node& node : pipeline.graph.nodes) {
    const NodeType* type = find_node_type(node.type);
    for (auto& [key, value] : node.settings) {
      const Parameter* parameter = type == nullptr ? nullptr : type->find_parameter(key);
      if (parameter != nullptr && parameter->is_path()) value = resolved(to_text(value));
    }
  }
}

}  // namespace sluice::gui
