#pragma once

#include <sluice/dataflow/plan.hpp>

namespace sluice::detail {

/// The fields that are wanted of each node's output: all of a target's, and of the others' what
/// their consumers use or pass on. An empty name stands for the default field.
std::vector<FieldNames> request_fields(const Plan& plan);

/// Whether a result that answers the request `given` answers `wanted` too.
bool covers(const FieldNames& given, const FieldNames& wanted);

inline bool wants_default_field(const FieldNames& request) {
  return request.names && request.names->contains("");
}

/// The node's parameter of that kind; null if it has none.
const Parameter* parameter_of_kind(const NodeType& type, ParameterKind kind);

/// What the node's `field` is set to; no value if it has no such parameter.
std::optional<std::string> field_of(const PlannedNode& planned);

/// What the node's `carry` is set to; all if it has no such parameter.
FieldNames carry_of(const PlannedNode& planned);

}  // namespace sluice::detail
