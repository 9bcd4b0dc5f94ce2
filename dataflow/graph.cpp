#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/graph.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/node_type.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace sluice {

const Node& Graph::node(std::string_view name) const {
  const auto found = std::ranges::find(nodes, name, &Node::name);
  if (found != nodes.end()) return *found;
  std::vector<std::string> names(nodes.size());
  std::ranges::transform(nodes, names.begin(), &Node::name);
  throw UsageError(unknown_name("node", name, names));
}

Node& Graph::node(std::string_view name) {
  return const_cast<Node&>(std::as_const(*this).node(name));
}

std::string Graph::unused_name(const std::string& stem) const {
  std::set<std::string_view> taken;
  for (const Node& other : nodes) taken.insert(other.name);
  std::string name = stem;
  for (int number = 2; taken.contains(name); ++number) name = stem + std::to_string(number);
  return name;
}

void Graph::set(std::string_view assignment) {
  const Assignment parts(assignment);
  Node& target = node(parts.node);
  const NodeType* type = find_node_type(target.type);
  const Port* port = type == nullptr ? nullptr : type->find_port(parts.key);
  if (parts.key == "type") {
    target.type = parts.value;
  } else if (parts.value.empty()) {
    target.settings.erase(parts.key);
  } else if (port != nullptr && port->takes_several) {
    const std::vector<std::string> names = split_list(parts.value);
    target.settings[parts.key] = Value::List(names.begin(), names.end());
  } else {
    target.settings[parts.key] = parts.value;
  }
}

Assignment::Assignment(std::string_view text) {
  const std::size_t equals = text.find('=');
  const std::size_t dot = text.rfind('.', equals);
  if (equals == std::string_view::npos || dot == std::string_view::npos) {
    throw UsageError(fmt::format("{} is not of the form NODE.PARAMETER=VALUE", in_quotes(text)));
  }
  node = text.substr(0, dot);
  key = text.substr(dot + 1, equals - dot - 1);
  std::ranges::replace(key, '-', '_');
  value = text.substr(equals + 1);
}

Value::List names_in(const Value& setting) {
  return setting.holds<Value::List>() ? setting.as<Value::List>() : Value::List(1, setting);
}

std::string_view name_without_variant(const Node& node) {
  const std::size_t added = node.variant.empty() ? 0 : node.variant.size() + 2;
  return std::string_view(node.name).substr(0, node.name.size() - added);
}

}  // namespace sluice
