#include <sluice/dataflow/plan.hpp>
#include <sluice/render/evaluator.hpp>
#include <sluice/render/flow.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace sluice::render {
namespace {

/// A node's output, as the input of the next.
class HeldMesh final : public Source {
 public:
  explicit HeldMesh(const Outcome& outcome) : data_(outcome.data), version_(outcome.version) {}

  std::optional<std::string> fingerprint(std::size_t /*step*/) const override { return version_; }
  Block read(const ReadRequest& /*request*/) const override { return std::get<Block>(*data_); }

 private:
  SharedData data_;
  std::string version_;
};

std::vector<double> times_of_both(const std::vector<double>& a, const std::vector<double>& b) {
  std::vector<double> both;
  std::ranges::set_union(a, b, std::back_inserter(both));
  return both;
}

std::size_t wanted_step(const std::vector<double>& times, const RunOptions& options) {
  if (times.empty()) return 0;
  if (options.time) {
    const auto distance = [&](double time) { return std::abs(time - *options.time); };
    return std::ranges::min_element(times, {}, distance) - times.begin();
  }
  const Id step = options.step.value_or(0);
  return std::clamp<Id>(step < 0 ? step + std::ssize(times) : step, 0, std::ssize(times) - 1);
}

/// As in a run of the engine, a series stands at its latest step so far.
Id step_among(const std::vector<double>& own, const Evaluation& evaluation) {
  if (own.size() == evaluation.times.size()) return static_cast<Id>(evaluation.step);
  const Id reached = std::ranges::upper_bound(own, evaluation.times[evaluation.step]) - own.begin();
  return std::max<Id>(reached - 1, 0);
}

}  // namespace

const Outcome& Evaluation::outcome(std::string_view node) const {
  static const Outcome none;
  const auto found = outcomes.find(node);
  return found == outcomes.end() ? none : found->second;
}

Evaluation Evaluator::evaluate(const Graph& graph, const RunOptions& options,
                               Supervisor supervisor) {
  Evaluation evaluation{.graph = graph};
  for (const Mistake& mistake : find_mistakes(graph)) {
    evaluation.outcomes.try_emplace(mistake.node, Outcome{.error = mistake.message});
  }
  Prepared prepared = open_sources(evaluation);
  evaluation.step = wanted_step(evaluation.times, options);

  for (const Node* node : in_flow_order(graph)) {
    if (!evaluation.outcome(node->name).is_good()) continue;
    std::string recipe = spelling_of(*node);
    std::vector<double>& times = prepared.times[node->name];
    bool is_blocked = false;
    for (const std::string& name : inputs_of(*node)) {
      const Outcome& input = evaluation.outcome(name);
      is_blocked = is_blocked || !input.is_good() || input.data == nullptr;
      recipe += input.version;
      times = times_of_both(times, prepared.times[name]);
    }
    Outcome& outcome = evaluation.outcomes[node->name] = {.is_blocked = is_blocked};
    if (is_blocked || !output_of(*node)) continue;

    const Id step = step_among(times, evaluation);
    recipe += fmt::format(" {} {}", step, options.device);
    Node& runnable = prepared.graph.node(node->name);
    if (runnable.source != nullptr) {
      try {
        recipe += runnable.source->fingerprint(step).value_or("");
      } catch (const Error& error) {
        outcome.error = error.what();
        continue;
      }
    }
    outcome = *outcomes_.get(recipe, [&] {
      return run_node(prepared.graph, node->name,
                      {.device = options.device,
                       .threads = options.threads,
                       .step = runnable.source != nullptr ? step : 0},
                      supervisor);
    });
    outcome.step = step;
    outcome.is_series = times.size() > 1;
    outcome.version = fmt::format("{:016x}", std::hash<std::string>{}(recipe));
    if (outcome.mesh() != nullptr)
      runnable = {.name = node->name, .source = std::make_shared<HeldMesh>(outcome)};
  }
  outcomes_.end_pass();
  keep_last_good(evaluation);
  return evaluation;
}

Evaluator::Prepared Evaluator::open_sources(Evaluation& evaluation) {
  Prepared prepared{evaluation.graph};
  std::set<std::string> in_use;
  for (Node& node : prepared.graph.nodes) {
    if (!evaluation.outcome(node.name).is_good() || !find_node_type(node.type)->open_source) {
      continue;
    }
    in_use.insert(spelling_of(node));
    try {
      node = {.name = node.name, .source = source_of(evaluation.graph, node)};
      prepared.times[node.name] = node.source->times();
      evaluation.times = times_of_both(evaluation.times, prepared.times[node.name]);
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      evaluation.outcomes[node.name].error = error.what();
    }
  }
  std::erase_if(sources_, [&](const auto& entry) { return !in_use.contains(entry.first); });
  return prepared;
}

/// A source stays open until its files change, since some formats take long to open.
std::shared_ptr<const Source> Evaluator::source_of(const Graph& graph, const Node& node) {
  OpenSource open = std::exchange(sources_[spelling_of(node)], {});
  if (open.source == nullptr || open.source->fingerprint(0) != open.fingerprint) {
    const Plan plan = make_plan(graph, {node.name});
    open.source = plan.front().type->open_source(plan.front().options);
    open.fingerprint = open.source->fingerprint(0);
  }
  return (sources_[spelling_of(node)] = open).source;
}

Outcome Evaluator::run_node(const Graph& graph, const std::string& name, RunOptions options,
                            Supervisor supervisor) {
  Verdict verdict = supervisor(name, 0);
  if (verdict == Verdict::stop) throw Cancelled();
  Outcome outcome;
  options.targets = {name};
  options.read_every_field = true;
  options.on_result = [&](const Node&, const SharedData& data, auto) { outcome.data = data; };
  try {
    Run run = engine_for(graph.node(name)).start(graph, std::move(options));
    while (verdict == Verdict::go_on && !run.wait_for(std::chrono::milliseconds(10))) {
      verdict = supervisor(name, run.progress().fraction);
    }
    if (verdict != Verdict::go_on) run.cancel();
    outcome.report = run.report().node(name);
    if (const Block* mesh = outcome.mesh()) {
      outcome.contents = std::make_shared<Contents>(contents_of(*mesh));
    }
    return outcome;
  } catch (const Cancelled&) {
    if (verdict != Verdict::skip_node) throw;
    return {.error = "cancelled; change a value or reload to run it again"};
  } catch (const NodeError& error) {
    return {.error = error.node() == name ? error.cause() : error.what()};
  } catch (const std::exception& error) {
    return {.error = error.what()};
  }
}

/// What is quick to make again is not cached: a drag would fill the memory with it, and each new
/// result would wait for fresh pages instead of reusing the last one's.
Engine& Evaluator::engine_for(const Node& node) {
  constexpr double quick_seconds = 0.1;
  const auto last = last_outcomes_.find(node.name);
  const bool is_quick = node.source == nullptr && last != last_outcomes_.end() &&
                        !last->second.report.cached() &&
                        last->second.report.seconds < quick_seconds;
  return is_quick ? plain_engine_ : caching_engine_;
}

void Evaluator::keep_last_good(Evaluation& evaluation) {
  for (auto& [name, outcome] : evaluation.outcomes) {
    const auto last = last_outcomes_.find(name);
    if (outcome.is_good() || last == last_outcomes_.end()) continue;
    outcome.data = last->second.data;
    outcome.contents = last->second.contents;
    outcome.version = last->second.version;
  }
  last_outcomes_ = evaluation.outcomes;
}

void Evaluator::reload() {
  sources_.clear();
  outcomes_ = {};
}

void Evaluator::start_afresh() {
  reload();
  last_outcomes_.clear();
  caching_engine_.clear_cache();
}

}  // namespace sluice::render
