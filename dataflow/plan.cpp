#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/node_error.hpp>
#include <sluice/dataflow/plan.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

namespace sluice {
namespace {

/// Looking for the nearest of n names n times would take too long in a huge, wrong graph.
constexpr std::size_t most_hints = 100;

const NodeType supplied_data{.name = "data", .output = PortType::mesh};

std::vector<std::string> keys_of(const NodeType& type) {
  std::vector<std::string> keys;
  keys.reserve(type.inputs.size() + type.parameters.size());
  for (const Port& port : type.inputs) keys.push_back(port.name);
  for (const Parameter& parameter : type.parameters) keys.push_back(parameter.name);
  return keys;
}

/// Resolves a graph's nodes in the graph's own order, and notes what is wrong with them.
class Checker {
 public:
  explicit Checker(const Graph& graph) : nodes(graph.nodes.size()) {
    for (NodeId id = 0; id < nodes.size(); ++id) identify(id, graph.nodes[id]);
    for (NodeId id = 0; id < nodes.size(); ++id) {
      if (nodes[id].type == nullptr) continue;
      const bool has_options = read_parameters(id);
      for (const Port& port : nodes[id].type->inputs) connect(id, port);
      if (has_options) check_options(id);
    }
    sort();
    std::ranges::stable_sort(mistakes, {}, &std::pair<NodeId, Mistake>::first);
  }

  std::vector<PlannedNode> nodes;
  std::unordered_map<std::string_view, NodeId> ids;
  /// Every node, each after its inputs unless they form a cycle.
  std::vector<NodeId> order;
  std::vector<std::pair<NodeId, Mistake>> mistakes;

 private:
  void note(NodeId id, std::string key, std::string message) {
    mistakes.push_back({id, {nodes[id].node->name, std::move(key), std::move(message)}});
  }

  void identify(NodeId id, const Node& node) {
    nodes[id].node = &node;
    nodes[id].type = node.source ? &supplied_data : find_node_type(node.type);
    if (!ids.emplace(node.name, id).second) note(id, "", "another node has this name too");
    if (nodes[id].type != nullptr) return;
    note(id, "type",
         node.type.empty() ? "a type is needed" + offer_choices(node.name, node_type_names())
                           : unknown_name("type of node", node.type, node_type_names()));
  }

  /// Returns whether the options are complete enough to be checked as a whole.
  bool read_parameters(NodeId id) {
    PlannedNode& planned = nodes[id];
    const NodeType& type = *planned.type;
    planned.options = type.defaults;
    for (const auto& [key, given] : planned.node->settings) {
      if (const Parameter* parameter = type.find_parameter(key)) {
        try {
          Value value = parameter->convert(given);
          parameter->assign(planned.options, value);
          planned.values.emplace(parameter->name, std::move(value));
        } catch (const Error& error) {
          note(id, key, error.what());
        }
      } else if (type.find_port(key) == nullptr) {
        note(id, key, unknown_name("parameter of " + type.name, key, keys_of(type)));
      }
    }
    bool is_complete = true;
    for (const Parameter& parameter : type.parameters) {
      if (!parameter.is_required || planned.values.contains(parameter.name)) continue;
      is_complete = false;
      if (!planned.node->settings.contains(parameter.name)) {
        note(id, "", parameter.name + " is needed");
      }
    }
    return is_complete;
  }

  void connect(NodeId id, const Port& port) {
    const auto& settings = nodes[id].node->settings;
    const auto found = settings.find(port.name);
    const Value::List names = found == settings.end() ? Value::List() : names_in(found->second);
    if (names.empty() && !port.is_optional) {
      note(id, "", port.name + " is needed: the name of the node that feeds this one");
    }
    if (names.size() > 1 && !port.takes_several) {
      note(id, port.name, fmt::format("{} takes one node, not {}", port.name, names.size()));
    }
    for (const Value& name : names) link(id, port, to_text(name));
  }

  void link(NodeId id, const Port& port, const std::string& name) {
    const auto found = ids.find(name);
    if (found == ids.end()) return note(id, port.name, unknown_node(id, name));
    const NodeId from = found->second;
    nodes[id].inputs.push_back({&port, from});
    nodes[from].consumers.push_back(id);
    const NodeType* feeder = nodes[from].type;
    if (feeder == nullptr) return;
    if (!feeder->output) {
      note(id, port.name, fmt::format("{} is a {} node, which has no output", name, feeder->name));
    } else if (std::ranges::count(port.accepts, *feeder->output) == 0) {
      note(id, port.name,
           fmt::format("{} takes a {}, but {} gives a {}", nodes[id].type->name,
                       name_of(port.accepts.front()), name, name_of(*feeder->output)));
    }
  }

  std::string unknown_node(NodeId asker, const std::string& name) const {
    if (mistakes.size() >= most_hints) return "no node is named " + in_quotes(name);
    std::vector<std::string> names;
    for (NodeId id = 0; id < nodes.size(); ++id) {
      if (id != asker) names.push_back(nodes[id].node->name);
    }
    return unknown_name("node", name, names);
  }

  void check_options(NodeId id) {
    const PlannedNode& planned = nodes[id];
    try {
      if (planned.type->check) planned.type->check(planned.options);
      for (const PlannedNode::Link& input : planned.inputs) {
        const NodeType* feeder = nodes[input.from].type;
        if (planned.type->check_input && feeder != nullptr && feeder->output) {
          planned.type->check_input(planned.options, *feeder->output);
        }
      }
    } catch (const Error& error) {
      note(id, blamed_key(planned, error.what()), error.what());
    }
  }

  /// The parameter that a message names first, or the only one that was set.
  static std::string blamed_key(const PlannedNode& planned, std::string_view message) {
    std::string_view blamed = planned.values.size() == 1 ? planned.values.begin()->first : "";
    std::size_t earliest = std::string_view::npos;
    for (const auto& [key, value] : planned.values) {
      if (message.find(key) < earliest) earliest = message.find(blamed = key);
    }
    return std::string(blamed);
  }

  /// Depth first from the ends of the branches, with a stack of its own: a chain may be very long.
  void sort() {
    enum class Mark : std::uint8_t { unseen, on_path, done };
    std::vector<Mark> marks(nodes.size(), Mark::unseen);
    std::vector<std::size_t> inputs_seen(nodes.size());
    std::vector<NodeId> path;
    std::vector<NodeId> starts(nodes.size());
    std::iota(starts.begin(), starts.end(), 0);
    std::ranges::stable_partition(starts, [&](NodeId id) { return nodes[id].consumers.empty(); });
    for (const NodeId start : starts) {
      if (marks[start] == Mark::unseen) path.push_back(start);
      while (!path.empty()) {
        const NodeId id = path.back();
        marks[id] = Mark::on_path;
        if (inputs_seen[id] == nodes[id].inputs.size()) {
          marks[id] = Mark::done;
          order.push_back(id);
          path.pop_back();
          continue;
        }
        const PlannedNode::Link& input = nodes[id].inputs[inputs_seen[id]++];
        if (marks[input.from] == Mark::unseen) path.push_back(input.from);
        if (marks[input.from] == Mark::on_path) note_cycle(path, input);
      }
    }
  }

  void note_cycle(const std::vector<NodeId>& path, const PlannedNode::Link& closing) {
    constexpr std::size_t most_named = 12;
    std::vector<std::string_view> names{nodes[closing.from].node->name};
    for (auto id = path.rbegin(); *id != closing.from && names.size() < most_named; ++id) {
      names.push_back(nodes[*id].node->name);
    }
    if (names.size() == most_named) names.back() = "...";
    note(path.back(), closing.port->name,
         fmt::format("the nodes form a cycle: {} -> {}", fmt::join(names, " -> "), names.front()));
  }
};

/// The nodes that the targets depend on, and the targets themselves.
std::vector<bool> mark_needed(const Graph& graph, const std::vector<std::string>& targets,
                              std::vector<PlannedNode>& nodes) {
  if (targets.empty()) {
    for (PlannedNode& planned : nodes) planned.is_target = planned.consumers.empty();
    return std::vector<bool>(nodes.size(), true);
  }
  std::vector<NodeId> pending;
  for (const std::string& name : targets) {
    pending.push_back(&graph.node(name) - graph.nodes.data());
    nodes[pending.back()].is_target = true;
  }
  std::vector<bool> needed(nodes.size());
  while (!pending.empty()) {
    const NodeId id = pending.back();
    pending.pop_back();
    if (needed[id]) continue;
    needed[id] = true;
    for (const PlannedNode::Link& input : nodes[id].inputs) pending.push_back(input.from);
  }
  return needed;
}

void check_outputs_differ(Checker& checker, const std::vector<bool>& needed) {
  std::map<std::filesystem::path, const Node*> writers;
  for (NodeId id = 0; id < checker.nodes.size(); ++id) {
    const PlannedNode& planned = checker.nodes[id];
    for (const auto& [key, value] : planned.values) {
      if (!needed[id] || planned.type->find_parameter(key)->kind != ParameterKind::output_path) {
        continue;
      }
      const auto [first, is_new] = writers.emplace(file_identity(to_text(value)), planned.node);
      if (is_new) continue;
      checker.mistakes.push_back(
          {id,
           {planned.node->name, std::string(key),
            fmt::format("{} writes {} too", first->second->name, in_quotes(to_text(value)))}});
    }
  }
}

}  // namespace

const Value* PlannedNode::value_of(const Parameter& parameter) const {
  if (const auto found = values.find(parameter.name); found != values.end()) return &found->second;
  return parameter.default_value ? &*parameter.default_value : nullptr;
}

std::filesystem::path file_identity(const std::filesystem::path& path) {
  std::error_code unresolved;
  const auto resolved =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, unresolved), unresolved);
  return unresolved ? path : resolved;
}

std::vector<Mistake> find_mistakes(const Graph& graph) {
  Checker checker(graph);
  check_outputs_differ(checker, std::vector<bool>(graph.nodes.size(), true));
  std::vector<Mistake> mistakes;
  mistakes.reserve(checker.mistakes.size());
  for (auto& [id, mistake] : checker.mistakes) mistakes.push_back(std::move(mistake));
  return mistakes;
}

Plan make_plan(const Graph& graph, const std::vector<std::string>& targets) {
  Checker checker(graph);
  const std::vector<bool> needed = mark_needed(graph, targets, checker.nodes);
  check_outputs_differ(checker, needed);
  for (const auto& [id, mistake] : checker.mistakes) {
    if (needed[id]) throw NodeError(mistake.node, mistake.message, true);
  }
  Plan plan;
  plan.reserve(graph.nodes.size());
  std::vector<NodeId> positions(graph.nodes.size());
  for (const NodeId id : checker.order) {
    if (!needed[id]) continue;
    positions[id] = plan.size();
    PlannedNode& planned = plan.emplace_back(std::move(checker.nodes[id]));
    planned.consumers.clear();
    for (PlannedNode::Link& input : planned.inputs) {
      input.from = positions[input.from];
      plan[input.from].consumers.push_back(positions[id]);
    }
  }
  return plan;
}

}  // namespace sluice
