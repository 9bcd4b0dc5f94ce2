#pragma once

#include <sluice/dataflow/graph.hpp>

namespace sluice {

/// A graph that does the work of `graph` once for each value of each sweep, given as
/// NODE.PARAMETER=A,B,C; several sweeps give every combination. The swept node and those downstream
/// of it are copied for each value, as `skin[300]`. The rest is shared, and so runs once.
///
/// In the copies' output paths, `{value}` and `{NODE.PARAMETER}` stand for the value. Throws
/// UsageError, also for an output path that has neither.
Graph expand_sweeps(Graph graph, const std::vector<std::string>& sweeps);

/// The sweep with `change` applied to each value, if those are paths; otherwise as it is.
std::string with_swept_paths(const Graph& graph, const std::string& sweep,
                             const std::function<std::string(const std::string&)>& change);

}  // namespace sluice
