#include <sluice/dataflow/field_requests.hpp>

#include <algorithm>

namespace sluice::detail {
namespace {

void include(FieldNames& request, const FieldNames& more) {
  if (!more.names) request.names.reset();
  if (request.names) request.names->insert(more.names->begin(), more.names->end());
}

FieldNames needed_by(const PlannedNode& planned, const FieldNames& wanted) {
  const NodeType& type = *planned.type;
  if (type.field_use == FieldUse::unknown) return FieldNames::all();
  FieldNames needed = FieldNames::none();
  if (const auto field = field_of(planned)) needed.names->insert(*field);
  if (type.further_fields) include(needed, {type.further_fields(planned.options)});
  // This stands for fields that are known by their role, such as the active vectors.
  if (needed.names->contains("*")) return FieldNames::all();
  if (type.field_use == FieldUse::carried) {
    // Fields that the user lists are read even if nothing wants them, so that a slip is noticed.
    const FieldNames listed = carry_of(planned);
    include(needed, listed.names ? listed : wanted);
  }
  return needed;
}

/// A filter that keeps the cells may move a field between them and the points.
FieldNames wherever_they_are(FieldNames request) {
  for (const std::string& name : request.names.value_or(std::set<std::string>())) {
    if (name.starts_with("point:") || name.starts_with("cell:")) {
      request.names->insert(name.substr(name.find(':') + 1));
    }
  }
  return request;
}

}  // namespace

std::vector<FieldNames> request_fields(const Plan& plan) {
  std::vector<FieldNames> requests(plan.size(), FieldNames::none());
  for (NodeId id = plan.size(); id-- > 0;) {
    if (plan[id].is_target || plan[id].type->output == PortType::table) {
      requests[id] = FieldNames::all();
    }
    const FieldNames needed = needed_by(plan[id], requests[id]);
    for (const PlannedNode::Link& input : plan[id].inputs) {
      include(requests[input.from],
              plan[input.from].type->keeps_cells ? wherever_they_are(needed) : needed);
    }
  }
  return requests;
}

bool covers(const FieldNames& given, const FieldNames& wanted) {
  return !given.names || (wanted.names && std::ranges::includes(*given.names, *wanted.names));
}

const Parameter* parameter_of_kind(const NodeType& type, ParameterKind kind) {
  const auto found = std::ranges::find(type.parameters, kind, &Parameter::kind);
  return found == type.parameters.end() ? nullptr : &*found;
}

std::optional<std::string> field_of(const PlannedNode& planned) {
  const Parameter* parameter = parameter_of_kind(*planned.type, ParameterKind::field);
  if (parameter == nullptr) return std::nullopt;
  if (planned.type->uses_field && !planned.type->uses_field(planned.options)) return std::nullopt;
  const Value* value = planned.value_of(*parameter);
  return value == nullptr ? "" : value->as<std::string>();
}

FieldNames carry_of(const PlannedNode& planned) {
  const Parameter* parameter = parameter_of_kind(*planned.type, ParameterKind::field_names);
  return parameter == nullptr ? FieldNames::all() : to_field_names(*planned.value_of(*parameter));
}

}  // namespace sluice::detail
