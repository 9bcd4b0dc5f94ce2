#pragma once

#include <sluice/dataflow/graph.hpp>
#include <sluice/dataflow/node_type.hpp>

// The connections of a graph that is being edited, and so may name missing nodes or have cycles.

namespace sluice::render {

/// Null if there is none.
const Node* find_node(const Graph& graph, std::string_view name);

/// What the node gives; no value for a sink or an unknown type.
std::optional<PortType> output_of(const Node& node);

/// The names that the node's ports hold, in the order of the ports.
std::vector<std::string> inputs_of(const Node& node);

/// The first of them; empty if there is none.
std::string first_input_of(const Node& node);

/// Each node after its inputs, a branch at a time. Nodes in cycles come last.
std::vector<const Node*> in_flow_order(const Graph& graph);

/// The node and all that it depends on.
Graph upstream_of(const Graph& graph, const std::string& name);

/// Text that is the same for nodes of the same type and settings.
std::string spelling_of(const Node& node);

}  // namespace sluice::render
