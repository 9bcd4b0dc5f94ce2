// Where a run leaves the plain way: for pieces, and for other ranks.

#include <sluice/dataflow/execution.hpp>
#include <sluice/dataflow/pieces/stream.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace sluice::detail {

/// Whole steps need no seams, so they are shared out if there are enough to go round.
void Execution::choose_sharing() {
  Team& team = *options_.team;
  const auto ranks = static_cast<std::size_t>(team.size());
  if (ranks == 1 || timeline_->size() == 1) return;
  if (timeline_->size() < ranks && can_divide(0)) return;
  relay_.emplace(plan_, runner_, *budget_, team);
  for (NodeId id = 0; id < plan_.size(); ++id) {
    if (sinks_[id]) sinks_[id] = relay_->stand_in_for(id, std::move(sinks_[id]));
  }
}

bool Execution::feeds_filter(NodeId id) const {
  return std::ranges::any_of(plan_[id].consumers,
                             [&](NodeId consumer) { return !plan_[consumer].type->open_sink; });
}

/// Null if the node's output cannot be had in more than one piece.
std::shared_ptr<Division> Execution::divide(NodeId id, std::size_t source_step) {
  std::shared_ptr<Division> division;
  runner_.attend(id, [&] {
    if (sources_[id]) {
      division = sources_[id]->divide({source_step, requests_[id], {}, feeds_filter(id)});
    } else if (const PieceRule rule = rule_of(plan_[id]); rule.divide) {
      division = rule.divide();
    }
  });
  return division != nullptr && division->units() > 1 ? division : nullptr;
}

bool Execution::can_divide(std::size_t index) {
  const std::vector<NodeMoment> moments = timeline_->at(index);
  for (NodeId id = 0; id < plan_.size(); ++id) {
    if (plan_[id].inputs.empty() && divide(id, moments[id].source_step)) return true;
  }
  return false;
}

/// If it is called for, does the work of all the nodes that can take the source in pieces.
void Execution::stream(NodeId source, Step& step) {
  Team& team = step_team();
  const bool is_asked_for = options_.pieces.value_or(team.size()) > 1;
  if (!is_asked_for && !is_short_of_memory_ && !options_.memory_limit) return;
  const NodeMoment& moment = step.slots[source].moment;
  const std::shared_ptr<Division> division = divide(source, moment.source_step);
  if (division == nullptr) {
    if (is_asked_for) runner_.note(source, "this input cannot be divided, so it is taken whole");
    return;
  }

  const Route route(plan_, source, division->cut(), step.is_due, sinks_);
  const std::size_t bytes = division->bytes({0, division->units()});
  const bool is_short = is_short_of_memory_ || bytes > budget_->room() / 2;
  if (team.leads()) refuse_whole_source(route, bytes);
  if (route.stops[0].joined_for) return;
  // Pieces that would only be joined again are worth it for lack of memory alone.
  const bool is_worth_sharing = is_asked_for && route.stops.size() > 1;
  if (!is_worth_sharing && !unpacked<bool>(team.broadcast(pack(is_short)))) return;

  const Stream::Setting setting{plan_,     options_, runner_,    state_,      *budget_, team,
                                requests_, sinks_,   step.index, moment.time, is_short};
  std::optional<std::vector<Result>> results = Stream(setting, *division, route).run();
  for (std::size_t index = 0; results && index < route.stops.size(); ++index) {
    const Stop& stop = route.stops[index];
    step.is_due[stop.id] = false;
    if (index > 0) --step.slots[route.stops[stop.from].id].uses_left;
    if (sinks_[stop.id]) delivered_[stop.id] = moment.since;
    if (team.leads()) runner_.count_execution(stop.id);
  }
  for (std::size_t index = 0; results && index < route.stops.size(); ++index) {
    Result& result = (*results)[index];
    result.device = runner_.report().nodes[route.stops[index].id].device;
    if (result.data) accept(route.stops[index].id, step, std::exchange(result, {}));
  }
}

void Execution::refuse_whole_source(const Route& route, std::size_t bytes) const {
  const std::optional<NodeId> consumer = route.needs_whole_source();
  if (!consumer || bytes <= budget_->room()) return;
  throw NodeError(
      plan_[*consumer].node->name,
      fmt::format("it needs its whole input at once, whose {} would take the run over {}",
                  format_bytes(bytes), budget_->name()),
      false);
}

void Execution::pool_reports() {
  Team& team = *options_.team;
  if (team.size() == 1) return;
  const bool has_last_step =
      relay_ && (timeline_->size() - 1) % team.size() == static_cast<std::size_t>(team.rank());
  const Report& mine = runner_.report();
  const std::vector<Bytes> reports = team.gather(pack(mine.nodes, mine.pieces, has_last_step));
  for (std::size_t rank = 1; rank < reports.size(); ++rank) {
    std::vector<NodeReport> nodes;
    Id pieces = 0;
    bool is_last = false;
    unpack(reports[rank], nodes, pieces, is_last);
    runner_.include(nodes, pieces, is_last);
  }
}

}  // namespace sluice::detail
