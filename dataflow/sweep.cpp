#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/node_error.hpp>
#include <sluice/dataflow/plan.hpp>
#include <sluice/dataflow/sweep.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace sluice {
namespace {

constexpr std::size_t most_nodes = 100'000;

bool is_port(const Node& node, std::string_view key) {
  const NodeType* type = find_node_type(node.type);
  return type != nullptr && type->find_port(key) != nullptr;
}

bool is_of_kind(const Node& node, std::string_view key, ParameterKind kind) {
  const NodeType* type = find_node_type(node.type);
  const Parameter* parameter = type == nullptr ? nullptr : type->find_parameter(key);
  return parameter != nullptr && parameter->kind == kind;
}

class Sweep {
 public:
  Sweep(const Graph& graph, const std::string& text, bool is_only_sweep)
      : graph_(graph), swept_(text), values_(split_list(swept_.value)) {
    if (values_.empty()) throw UsageError(fmt::format("{} lists no values", in_quotes(text)));
    std::set<std::string_view> seen;
    for (const std::string& value : values_) {
      if (!seen.insert(value).second) {
        throw UsageError(fmt::format("the sweep lists {} twice", in_quotes(value)));
      }
    }
    placeholders_ = {fmt::format("{{{}.{}}}", swept_.node, swept_.key)};
    if (is_only_sweep) {
      placeholders_.insert(placeholders_.begin(), {"{value}", "{}", "{" + swept_.key + "}"});
    }
    find_affected();
  }

  Graph expand() const {
    if (graph_.nodes.size() + affected_.size() * (values_.size() - 1) > most_nodes) {
      throw UsageError(fmt::format("the sweep would make more than {} nodes", most_nodes));
    }
    Graph expanded;
    for (const Node& node : graph_.nodes) {
      if (!affected_.contains(node.name)) expanded.nodes.push_back(node);
    }
    for (const std::string& value : values_) {
      for (const Node& node : graph_.nodes) {
        if (affected_.contains(node.name)) expanded.nodes.push_back(copy_for(node, value));
      }
    }
    return expanded;
  }

 private:
  void find_affected() {
    std::multimap<std::string, const Node*> consumers;
    std::vector<const Node*> pending;
    for (const Node& node : graph_.nodes) {
      if (name_without_variant(node) == swept_.node) pending.push_back(&node);
      for (const auto& [key, setting] : node.settings) {
        if (!is_port(node, key)) continue;
        for (const Value& name : names_in(setting)) consumers.emplace(to_text(name), &node);
      }
    }
    if (pending.empty()) graph_.node(swept_.node);
    while (!pending.empty()) {
      const Node& node = *pending.back();
      pending.pop_back();
      if (!affected_.emplace(node.name, &node).second) continue;
      const auto [first, last] = consumers.equal_range(node.name);
      for (auto link = first; link != last; ++link) pending.push_back(link->second);
    }
  }

  static std::string variant_for(const Node& node, const std::string& value) {
    return node.variant.empty() ? value : node.variant + ',' + value;
  }

  static std::string name_for(const Node& node, const std::string& value) {
    return fmt::format("{}[{}]", name_without_variant(node), variant_for(node, value));
  }

  Node copy_for(const Node& node, const std::string& value) const {
    Node copy = node;
    copy.name = name_for(node, value);
    copy.variant = variant_for(node, value);
    const bool is_swept = name_without_variant(node) == swept_.node;
    for (auto& [key, setting] : copy.settings) {
      if (is_port(node, key)) {
        Value::List names = names_in(setting);
        for (Value& name : names) {
          const auto found = affected_.find(to_text(name));
          if (found != affected_.end()) name = name_for(*found->second, value);
        }
        setting = names;
      } else if (is_of_kind(node, key, ParameterKind::output_path) &&
                 !(is_swept && key == swept_.key)) {
        setting = path_for(node, to_text(setting), value);
      }
    }
    if (is_swept) copy.settings[swept_.key] = value;
    return copy;
  }

  std::string path_for(const Node& node, const std::string& pattern,
                       const std::string& value) const {
    std::string path;
    bool has_placeholder = false;
    for (std::string_view rest = pattern; !rest.empty();) {
      const auto found = std::ranges::find_if(
          placeholders_, [&](const std::string& mark) { return rest.starts_with(mark); });
      const bool is_placeholder = found != placeholders_.end();
      path += is_placeholder ? in_file_name(value) : std::string(1, rest.front());
      rest.remove_prefix(is_placeholder ? found->size() : 1);
      has_placeholder = has_placeholder || is_placeholder;
    }
    if (has_placeholder || values_.size() == 1) return path;
    throw NodeError(std::string(name_without_variant(node)),
                    fmt::format("every run of the sweep would write {}; put {} in the path",
                                in_quotes(pattern), placeholders_.front()),
                    true);
  }

  /// A file is known by its stem, and no value leads into another folder.
  std::string in_file_name(std::string value) const {
    const auto swept = std::ranges::find(graph_.nodes, swept_.node, name_without_variant);
    if (is_of_kind(*swept, swept_.key, ParameterKind::input_path)) {
      return std::filesystem::path(value).stem();
    }
    std::ranges::replace(value, '/', '_');
    return value == ".." ? "__" : value;
  }

  const Graph& graph_;
  Assignment swept_;
  std::vector<std::string> values_;
  std::vector<std::string> placeholders_;
  std::map<std::string, const Node*> affected_;
};

}  // namespace

Graph expand_sweeps(Graph graph, const std::vector<std::string>& sweeps) {
  for (const std::string& sweep : sweeps) graph = Sweep(graph, sweep, sweeps.size() == 1).expand();
  return graph;
}

std::string with_swept_paths(const Graph& graph, const std::string& sweep,
                             const std::function<std::string(const std::string&)>& change) {
  try {
    const Assignment swept(sweep);
    const Node& node = graph.node(swept.node);
    if (!is_of_kind(node, swept.key, ParameterKind::input_path) &&
        !is_of_kind(node, swept.key, ParameterKind::output_path)) {
      return sweep;
    }
    Value::List paths;
    for (const std::string& path : split_list(swept.value)) paths.emplace_back(change(path));
    return fmt::format("{}.{}={}", swept.node, swept.key, to_text(paths));
  } catch (const UsageError&) {
    return sweep;  // Expanding it says what is wrong.
  }
}

}  // namespace sluice
