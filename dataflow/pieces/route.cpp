#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/pieces/route.hpp>

#include <algorithm>

namespace sluice::detail {
namespace {

using Kind = Stop::Kind;

bool has_defaults_to_settle(const PlannedNode& planned) {
  if (!planned.type->settle) return false;
  try {
    return !planned.type->summarise({}, planned.options, cpu()).empty();
  } catch (const Error&) {
    return true;  // It has looked at the data.
  }
}

/// No value if the node cannot take the pieces that `feeder` gives.
std::optional<Stop> stop_after(const Stop& feeder, NodeId id, const PlannedNode& planned,
                               Sink* sink) {
  if (planned.inputs.size() != 1 || feeder.rule.ends_pieces) return std::nullopt;
  Stop stop{.id = id, .cut = feeder.cut, .is_derived = feeder.is_derived, .pass = feeder.pass};
  if (sink != nullptr) {
    stop.kind = Kind::sink;
    const PieceSink* pieces = sink->in_pieces();
    return pieces != nullptr && pieces->takes(stop.cut) ? std::optional(stop) : std::nullopt;
  }
  stop.rule = rule_of(planned);
  if (stop.rule.needs_whole_dataset) return std::nullopt;
  stop.kind = planned.type->output == PortType::table ? Kind::table : Kind::map;
  stop.waits_for_survey = stop.rule.survey || has_defaults_to_settle(planned);
  if (stop.waits_for_survey) ++stop.pass;
  if (!stop.rule.keeps_cells) {
    stop.is_derived = true;
    if (stop.cut == Cut::slabs) stop.cut = Cut::meshes;
  }
  return stop;
}

/// Only the cells of a mesh can tell which of its points other pieces have too.
int layers_for_seams(const Stop& stop) {
  return stop.cut == Cut::meshes && !stop.rule.select && !stop.rule.ends_pieces ? 1 : 0;
}

int layers_for_work(const Stop& stop, const Stop& feeder, int output_layers) {
  if (stop.kind == Kind::sink) return 0;
  if (stop.kind == Kind::table || stop.rule.select) {
    return std::max(stop.rule.ghost_layers, layers_for_seams(feeder));
  }
  // How a filter cuts a cell can depend on the order of its points, which in turn depends on the
  // neighbours where another filter has numbered them.
  const bool depends_on_order = feeder.is_derived && !stop.rule.keeps_cells && !stop.rule.apply;
  return output_layers + stop.rule.ghost_layers + (depends_on_order ? 1 : 0);
}

std::vector<Duty> duties_in(int pass, const std::vector<Stop>& stops) {
  std::vector<Duty> duties(stops.size());
  for (std::size_t index = stops.size(); index-- > 0;) {
    const Stop& stop = stops[index];
    Duty& duty = duties[index];
    duty.surveys = stop.waits_for_survey && stop.pass == pass + 1;
    duty.yields = stop.is_output() && stop.pass == pass;
    duty.works = duty.works || duty.yields;
    if (duty.yields && stop.is_joined) duty.output_layers = layers_for_seams(stop);
    if (duty.works || duty.surveys) duties[stop.from].works = true;
  }
  return duties;
}

/// Works back from the outputs. A node with a survey of its own sees the same cells in every pass,
/// and at least a layer of its neighbours'.
void count_layers(const std::vector<Stop>& stops, std::vector<std::vector<Duty>>& passes) {
  for (std::size_t index = stops.size(); index-- > 1;) {
    const Stop& stop = stops[index];
    int most = 1;
    for (const auto& duties : passes) most = std::max(most, duties[index].output_layers);
    for (auto& duties : passes) {
      Duty& duty = duties[index];
      if (duty.works)
        duty.input_layers = layers_for_work(stop, stops[stop.from], duty.output_layers);
      if (stop.rule.survey && (duty.works || duty.surveys)) duty.input_layers = most;
      int& fed = duties[stop.from].output_layers;
      fed = std::max(fed, duty.input_layers);
    }
  }
}

}  // namespace

PieceRule rule_of(const PlannedNode& planned) {
  const NodeType& type = *planned.type;
  PieceRule rule{.needs_whole_dataset = type.needs_whole_dataset || (type.compute && !type.combine),
                 .ghost_layers = type.ghost_layers ? type.ghost_layers(planned.options) : 0,
                 .keeps_cells = type.keeps_cells,
                 .combine = type.combine};
  if (type.describe_pieces) type.describe_pieces(planned.options, rule);
  return rule;
}

Route::Route(const Plan& plan, NodeId source, Cut cut, const std::vector<bool>& is_due,
             std::span<const std::unique_ptr<Sink>> sinks)
    : stops{{.id = source, .kind = Kind::source, .cut = cut}} {
  int last_pass = 0;
  for (std::size_t index = 0; index < stops.size(); ++index) {
    last_pass = std::max(last_pass, stops[index].pass);
    if (stops[index].kind == Kind::table) continue;
    const PlannedNode& planned = plan[stops[index].id];
    stops[index].is_joined = planned.is_target && planned.type->output;
    for (const NodeId id : planned.consumers) {
      if (!is_due[id]) continue;
      if (std::optional<Stop> next = stop_after(stops[index], id, plan[id], sinks[id].get())) {
        next->from = index;
        stops.push_back(std::move(*next));
        continue;
      }
      stops[index].is_joined = true;
      if (!sinks[id]) stops[index].joined_for = id;
    }
  }
  for (int pass = 0; pass <= last_pass; ++pass) passes.push_back(duties_in(pass, stops));
  count_layers(stops, passes);
}

int Route::ghost_layers() const {
  int most = 0;
  for (const auto& duties : passes) most = std::max(most, duties.front().output_layers);
  return most;
}

std::optional<NodeId> Route::needs_whole_source() const {
  for (const Stop& stop : stops) {
    if (stop.joined_for && !stop.is_derived) return stop.joined_for;
  }
  return std::nullopt;
}

}  // namespace sluice::detail
