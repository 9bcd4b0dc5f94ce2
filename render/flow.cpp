#include <sluice/dataflow/toml_text.hpp>
#include <sluice/render/flow.hpp>

#include <algorithm>

namespace sluice::render {

const Node* find_node(const Graph& graph, std::string_view name) {
  const auto found = std::ranges::find(graph.nodes, name, &Node::name);
  return found == graph.nodes.end() ? nullptr : &*found;
}

std::optional<PortType> output_of(const Node& node) {
  const NodeType* type = find_node_type(node.type);
  return type == nullptr ? std::nullopt : type->output;
}

std::vector<std::string> inputs_of(const Node& node) {
  std::vector<std::string> names;
  const NodeType* type = find_node_type(node.type);
  for (const Port& port : type == nullptr ? std::vector<Port>(1) : type->inputs) {
    const auto setting = node.settings.find(port.name);
    if (setting == node.settings.end()) continue;
    for (const Value& name : names_in(setting->second)) names.push_back(to_text(name));
  }
  return names;
}

std::string first_input_of(const Node& node) {
  const std::vector<std::string> names = inputs_of(node);
  return names.empty() ? "" : names.front();
}

std::vector<const Node*> in_flow_order(const Graph& graph) {
  std::map<const Node*, int> inputs_left;
  std::map<const Node*, std::vector<const Node*>> consumers;
  std::vector<const Node*> ready;
  // Backwards, so that the stack gives the earliest node first.
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    for (const std::string& name : inputs_of(*node)) {
      if (const Node* input = find_node(graph, name)) {
        consumers[input].push_back(&*node);
        ++inputs_left[&*node];
      }
    }
    if (inputs_left[&*node] == 0) ready.push_back(&*node);
  }
  std::vector<const Node*> order;
  while (!ready.empty()) {
    order.push_back(ready.back());
    ready.pop_back();
    for (const Node* consumer : consumers[order.back()]) {
      if (--inputs_left[consumer] == 0) ready.push_back(consumer);
    }
  }
  for (const Node& node : graph.nodes) {
    if (inputs_left[&node] > 0) order.push_back(&node);
  }
  return order;
}

Graph upstream_of(const Graph& graph, const std::string& name) {
  Graph needed;
  for (std::vector<std::string> pending{name}; !pending.empty();) {
    const Node* node = find_node(graph, pending.back());
    pending.pop_back();
    if (node == nullptr || find_node(needed, node->name) != nullptr) continue;
    needed.nodes.push_back(*node);
    std::ranges::move(inputs_of(*node), std::back_inserter(pending));
  }
  return needed;
}

std::string spelling_of(const Node& node) {
  std::string text = toml_key(node.type);
  for (const auto& [key, value] : node.settings) {
    text.append(" ").append(toml_key(key)).append("=").append(toml_value(value));
  }
  return text;
}

}  // namespace sluice::render
