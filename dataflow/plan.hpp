#pragma once

#include <sluice/dataflow/graph.hpp>
#include <sluice/dataflow/node_type.hpp>

namespace sluice {

/// A node's position in its Plan.
using NodeId = std::size_t;

/// A node with its type found, its parameters converted and its inputs resolved.
struct PlannedNode {
  struct Link {
    const Port* port;
    NodeId from;
  };

  const Node* node = nullptr;
  const NodeType* type = nullptr;
  /// The converted values of the parameters that were set.
  std::map<std::string_view, Value> values;
  std::any options;
  /// In the order of the ports.
  std::vector<Link> inputs;
  /// Once for each link.
  std::vector<NodeId> consumers;
  /// Whether the node is run for its own sake.
  bool is_target = false;

  /// What the parameter is set to, or else its default; null if it has neither.
  const Value* value_of(const Parameter& parameter) const;
};

/// The nodes that a run needs, each after its inputs. A branch is followed to its end before the
/// next begins, so that few results are alive at a time. It points into its graph.
using Plan = std::vector<PlannedNode>;

/// The plan for these targets; with none, for every node that nothing consumes. Throws NodeError
/// for the first mistake in a node that is needed.
Plan make_plan(const Graph& graph, const std::vector<std::string>& targets = {});

/// The same for all paths that lead to one place, whether or not a file is there yet.
std::filesystem::path file_identity(const std::filesystem::path& path);

}  // namespace sluice
