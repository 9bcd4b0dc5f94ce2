#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/dataflow/block_fields.hpp>
#include <sluice/dataflow/execution.hpp>
#include <sluice/dataflow/field_requests.hpp>
#include <sluice/dataflow/pieces/stream.hpp>
#include <sluice/dataflow/scheduler.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace sluice::detail {
namespace {

/// Each lane holds a result of its own, and one node's kernels already use every core.
constexpr int most_lanes = 4;

Plan checked_plan(const Graph& graph, const RunOptions& options) {
  if (options.step && options.time) throw UsageError("pick a step or a time, not both");
  return make_plan(graph, options.targets);
}

}  // namespace

Execution::Execution(const Graph& graph, const RunOptions& options, EngineState& engine,
                     RunState& state)
    : options_(options),
      engine_(engine),
      state_(state),
      plan_(checked_plan(graph, options)),
      runner_(plan_, options, engine, state),
      lanes_(options.memory_limit ? 1 : std::min(thread_count(), most_lanes)),
      requests_(options.read_every_field ? std::vector<FieldNames>(plan_.size())
                                         : request_fields(plan_)),
      sources_(plan_.size()),
      sinks_(plan_.size()),
      held_(plan_.size()),
      delivered_(plan_.size()) {}

Report Execution::run() {
  open_sources();
  open_sinks();
  budget_.emplace(options_.memory_limit, options_.team->ranks_on_host());
  choose_sharing();
  run_steps();
  pool_reports();
  commit();
  if (options_.memory_limit && budget_->counts_arrays_only()) {
    runner_.note(0,
                 "the program itself needs more than the memory limit, which only its arrays kept");
  }
  state_.begin_step(timeline_->size() - 1, timeline_->size(), 1);
  state_.node_done();

  Report report = runner_.take_report();
  report.times = timeline_->all_times();
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  return report;
}

void Execution::open_sources() {
  std::vector<std::vector<double>> times(plan_.size());
  std::optional<NodeId> a_series;
  for (NodeId id = 0; id < plan_.size(); ++id) {
    const PlannedNode& planned = plan_[id];
    if (!planned.node->source && !planned.type->open_source) continue;
    runner_.attend(id, [&] {
      sources_[id] =
          planned.node->source ? planned.node->source : planned.type->open_source(planned.options);
      times[id] = sources_[id]->times();
    });
    if (!times[id].empty()) a_series = id;
  }
  const bool has_sinks = std::ranges::any_of(
      plan_, [](const PlannedNode& planned) { return bool(planned.type->open_sink); });
  for (NodeId id = 0; has_sinks && id < plan_.size(); ++id) {
    if (!sources_[id]) continue;
    runner_.attend(id, [&] {
      for (std::size_t step = 0; step < std::max<std::size_t>(times[id].size(), 1); ++step) {
        std::ranges::move(sources_[id]->files(step), std::back_inserter(input_files_));
      }
    });
  }
  timeline_.emplace(plan_, std::move(times), options_);
  last_moments_ = timeline_->at(timeline_->size() - 1);
  if (!timeline_->remark().empty()) runner_.note(*a_series, timeline_->remark());
}

void Execution::open_sinks() {
  for (NodeId id = 0; id < plan_.size(); ++id) {
    if (!plan_[id].type->open_sink) continue;
    const SinkContext context{
        .is_series = last_moments_[id].since > 0,
        .inputs = input_files_,
        .note = [this, id](const std::string& text) { runner_.note(id, text); }};
    runner_.attend(id, [&] { sinks_[id] = plan_[id].type->open_sink(plan_[id].options, context); });
  }
}

void Execution::run_steps() {
  const std::size_t stride = relay_ ? options_.team->size() : 1;
  const std::size_t turn = relay_ ? options_.team->rank() : 0;
  for (std::size_t index = turn; index - turn < timeline_->size(); index += stride) {
    const bool has_next = index + stride < timeline_->size();
    next_moments_ = has_next ? timeline_->at(index + stride) : std::vector<NodeMoment>();
    const bool is_whole = !is_short_of_memory_ && !options_.pieces && step_team().size() == 1;
    std::future<std::vector<Held>> ahead;
    if (has_next && lanes_ > 1 && is_whole) ahead = read_ahead(index + stride);
    if (index < timeline_->size()) try_step(index);
    if (relay_) relay_->end_round();
    if (!ahead.valid()) continue;
    std::vector<Held> read = ahead.get();
    for (NodeId id = 0; id < plan_.size(); ++id) {
      if (read[id].result.data) held_[id] = std::move(read[id]);
    }
  }
}

/// Only the leader can find that a step has to be run again.
void Execution::try_step(std::size_t index) {
  enum class Outcome : std::uint8_t { done, needs_every_field, needs_pieces };
  while (true) {
    Outcome outcome = Outcome::done;
    try {
      run_step(index);
    } catch (const NeedsEveryField&) {
      if (std::ranges::count(requests_, FieldNames::all()) == std::ssize(requests_)) throw;
      outcome = Outcome::needs_every_field;
    } catch (const NodeOutOfMemory&) {
      if (is_short_of_memory_ || !can_divide(index)) throw;
      outcome = Outcome::needs_pieces;
    }
    if (step_team().size() > 1) unpack(step_team().broadcast(pack(outcome)), outcome);
    if (outcome == Outcome::done) return;
    if (outcome == Outcome::needs_every_field) {
      requests_.assign(plan_.size(), FieldNames::all());
    } else {
      is_short_of_memory_ = true;
      engine_.cache.clear();
      held_.assign(plan_.size(), {});
    }
  }
}

void Execution::run_step(std::size_t index) {
  if (relay_) {
    relay_->begin_step(index);
    // What has not changed since an earlier step was passed on by the rank that had that one.
    const std::vector<NodeMoment> moments = timeline_->at(index);
    for (NodeId id = 0; id < plan_.size(); ++id) {
      if (moments[id].since != index) delivered_[id] = moments[id].since;
    }
  }
  Step step = prepare(index, false);
  state_.begin_step(index, timeline_->size(), std::ranges::count(step.is_due, true));
  for (NodeId id = 0; id < plan_.size(); ++id) {
    if (step.slots[id].result.data) accept(id, step, std::exchange(step.slots[id].result, {}));
  }
  // Only the leader has results at hand.
  if (step_team().size() > 1 && (has_run_a_step_ || engine_.cache.is_enabled())) {
    std::vector<char> is_due(step.is_due.begin(), step.is_due.end());
    unpack(step_team().broadcast(pack(is_due)), is_due);
    step.is_due.assign(is_due.begin(), is_due.end());
  }
  has_run_a_step_ = true;
  for (NodeId id = 0; id < plan_.size(); ++id) {
    if (step.is_due[id] && plan_[id].inputs.empty()) stream(id, step);
  }
  if (step_team().leads()) run_due_nodes(step);
}

void Execution::run_due_nodes(Step& step) {
  // A failure cancels the other branches, and is what the run ends with. What leads to another
  // try lets them finish, since a sink that was stopped halfway could not take the step again.
  std::exception_ptr failure;
  const auto work = [&](NodeId id) {
    try {
      execute(id, step);
      state_.node_done();
    } catch (const NodeOutOfMemory&) {
      throw;
    } catch (const std::exception&) {
      const std::scoped_lock lock(mutex_);
      if (!failure) failure = std::current_exception();
      state_.cancel();
      throw;
    }
  };
  try {
    run_in_order(plan_, step.is_due, lanes_, options_.threads, work);
  } catch (...) {
    std::rethrow_exception(failure ? failure : std::current_exception());
  }
}

/// Pieces appear before the index that names them.
void Execution::commit() {
  Team& team = *options_.team;
  team.meet();
  state_.begin_commit();
  for (NodeId id = 0; id < plan_.size() && !team.leads(); ++id) {
    PieceSink* pieces = sinks_[id] ? sinks_[id]->in_pieces() : nullptr;
    if (pieces != nullptr) runner_.attend(id, [&] { pieces->commit_pieces(); });
  }
  team.meet();
  for (NodeId id = 0; id < plan_.size() && team.leads(); ++id) {
    if (sinks_[id]) runner_.attend(id, [&] { sinks_[id]->commit(); });
  }
  team.meet();
}

std::future<std::vector<Execution::Held>> Execution::read_ahead(std::size_t index) {
  return std::async(std::launch::async, [this, step = prepare(index, true), requests = requests_] {
    std::vector<Held> read(plan_.size());
    run_with_threads(options_.threads, [&] {
      int room = lanes_;
      for (NodeId id = 0; id < plan_.size() && room > 0; ++id) {
        const NodeMoment& moment = step.slots[id].moment;
        if (!sources_[id] || !step.is_due[id] || moment.since != step.index) continue;
        --room;
        try {
          read[id] = {moment.since,
                      runner_.read(id, *sources_[id],
                                   {moment.source_step, requests[id], {}, feeds_filter(id)}, true),
                      step.slots[id].key};
        } catch (const Error&) {
          return;  // It is read again in its turn, and fails then.
        }
      }
    });
    return read;
  });
}

/// Works back from the targets, and stops wherever a result is at hand.
Execution::Step Execution::prepare(std::size_t index, bool is_preview) {
  Step step{index, std::vector<Slot>(plan_.size()), std::vector<bool>(plan_.size())};
  const std::vector<NodeMoment> moments = timeline_->at(index);
  for (NodeId id = 0; id < plan_.size(); ++id) {
    step.slots[id].moment = moments[id];
    if (engine_.cache.is_enabled()) step.slots[id].key = cache_key(id, step);
  }
  for (NodeId id = plan_.size(); id-- > 0;) {
    Slot& slot = step.slots[id];
    const bool is_awaited = plan_[id].is_target && delivered_[id] != slot.moment.since;
    const bool is_needed = is_awaited || slot.uses_left > 0;
    if (is_needed) slot.result = recall(id, slot).value_or(Result{});
    if (!is_preview && held_[id].since != slot.moment.since) held_[id] = {};
    if (!is_needed || slot.result.data) continue;
    step.is_due[id] = true;
    for (const PlannedNode::Link& input : plan_[id].inputs) ++step.slots[input.from].uses_left;
  }
  return step;
}

/// Everything that the node's output follows from, in which each input is the hash of its own key.
std::string Execution::cache_key(NodeId id, const Step& step) {
  const PlannedNode& planned = plan_[id];
  if (!planned.type->output) return {};
  std::string key = planned.type->name;
  for (const Parameter& parameter : planned.type->parameters) {
    const Value* value = planned.value_of(parameter);
    const std::string text = value == nullptr ? "" : to_text(*value);
    key += fmt::format(" {}:{}", text.size(), text);
  }
  if (sources_[id]) {
    const std::size_t source_step = step.slots[id].moment.source_step;
    std::optional<std::string> fingerprint;
    runner_.attend(id, [&] { fingerprint = sources_[id]->fingerprint(source_step); });
    if (feeds_filter(id)) key += " welded";
    return fingerprint ? fmt::format("{} step {} {}", key, source_step, *fingerprint) : "";
  }
  for (const PlannedNode::Link& input : planned.inputs) {
    const std::string& input_key = step.slots[input.from].key;
    if (input_key.empty()) return {};
    key += fmt::format(" {}={:x}", input.port->name, std::hash<std::string>{}(input_key));
    // Only a node of this kind sees its inputs' names.
    if (planned.type->compute) key += '/' + plan_[input.from].node->name;
  }
  return key;
}

std::optional<Result> Execution::recall(NodeId id, const Slot& slot) {
  const Held& held = held_[id];
  if (held.result.data && held.since == slot.moment.since && held.key == slot.key &&
      covers(held.result.fields, requests_[id])) {
    return held.result;
  }
  return slot.key.empty() ? std::nullopt : engine_.cache.find(slot.key, requests_[id]);
}

void Execution::execute(NodeId id, Step& step) {
  const PlannedNode& planned = plan_[id];
  const NodeMoment& moment = step.slots[id].moment;
  std::vector<Input> inputs;
  Id uses_of_input = 1;
  bool may_lack_fields = false;
  for (const PlannedNode::Link& link : planned.inputs) {
    const std::scoped_lock lock(mutex_);
    const Slot& fed = step.slots[link.from];
    inputs.push_back({link.port->name, plan_[link.from].node->name, fed.result.data});
    uses_of_input = fed.uses_left;
    may_lack_fields = may_lack_fields || fed.result.fields.names;
  }

  Result result;
  if (sinks_[id]) {
    const SpillScope spill = budget_->spill(spill_folder(plan_, id));
    runner_.feed(id, *sinks_[id], *inputs.front().data, moment.time);
    delivered_[id] = moment.since;
  } else if (sources_[id]) {
    result = runner_.read(id, *sources_[id],
                          {moment.source_step, requests_[id], {}, feeds_filter(id)}, false);
  } else {
    const Id steps_left = last_moments_[id].since > 0 ? timeline_->size() - step.index : 1;
    result =
        runner_.compute({id, inputs, requests_[id], may_lack_fields, uses_of_input, steps_left});
  }
  if (result.data) accept(id, step, result);
  for (const PlannedNode::Link& link : planned.inputs) {
    const std::scoped_lock lock(mutex_);
    if (--step.slots[link.from].uses_left == 0) step.slots[link.from].result.data = nullptr;
  }
}

void Execution::accept(NodeId id, Step& step, const Result& result) {
  Slot& slot = step.slots[id];
  if (!slot.key.empty()) engine_.cache.store(slot.key, result);
  held_[id] = is_needed_later(id, step) ? Held{slot.moment.since, result, slot.key} : Held{};
  runner_.announce(id, result);
  if (plan_[id].is_target && delivered_[id] != slot.moment.since) {
    const SpillScope spill = budget_->spill(spill_folder(plan_, id));
    relay_ ? relay_->deliver(id, *result.data, slot.moment.time)
           : runner_.deliver(id, result, slot.moment.time);
    delivered_[id] = slot.moment.since;
  }

  const std::scoped_lock lock(mutex_);
  slot.result = result;
  // The caller still has a reference, so that the memory is not freed under the lock.
  if (slot.uses_left == 0) slot.result.data = nullptr;
}

/// Whether the result stays as it is at the next step, and a consumer has yet to change.
bool Execution::is_needed_later(NodeId id, const Step& step) const {
  return !next_moments_.empty() && next_moments_[id].since <= step.index &&
         std::ranges::any_of(plan_[id].consumers, [&](NodeId consumer) {
           return last_moments_[consumer].since > step.index;
         });
}

}  // namespace sluice::detail
