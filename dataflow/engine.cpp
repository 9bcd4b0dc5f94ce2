#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/dataflow/engine.hpp>
#include <sluice/dataflow/execution.hpp>
#include <sluice/dataflow/names.hpp>

#include <algorithm>
#include <climits>

namespace sluice {
namespace {

/// 0 for as many as the caller has.
int threads_for(const RunOptions& options) {
  const int wanted = options.threads > 0 ? options.threads : options.team->threads();
  const int most = options.memory_limit ? detail::threads_within(*options.memory_limit) : INT_MAX;
  return (wanted > 0 ? wanted : thread_count()) > most ? most : wanted;
}

Report execute(const Graph& graph, RunOptions options, detail::EngineState& engine,
               detail::RunState& state) {
  if (options.team == nullptr) options.team = &alone();
  options.threads = threads_for(options);
  Report report;
  run_with_threads(options.threads,
                   [&] { report = detail::Execution(graph, options, engine, state).run(); });
  return report;
}

}  // namespace

const NodeReport& Report::node(std::string_view name) const {
  const auto found = std::ranges::find(nodes, name, &NodeReport::name);
  if (found == nodes.end()) throw UsageError("the run had no node named " + in_quotes(name));
  return *found;
}

Run::Run(std::shared_ptr<detail::RunState> state, std::shared_future<Report> report)
    : state_(std::move(state)), report_(std::move(report)) {}

Run& Run::operator=(Run&& other) noexcept {
  const Run overtaken = std::move(*this);
  state_ = std::move(other.state_);
  report_ = std::move(other.report_);
  return *this;
}

Run::~Run() {
  if (state_ == nullptr) return;
  cancel();
  report_.wait();
}

bool Run::cancel() {
  return state_->cancel();
}

Progress Run::progress() const {
  return state_->progress();
}

bool Run::wait_for(std::chrono::milliseconds time) const {
  return report_.wait_for(time) == std::future_status::ready;
}

const Report& Run::report() const {
  return report_.get();
}

Engine::Engine(EngineOptions options)
    : state_(std::make_shared<detail::EngineState>(std::move(options))) {}

Report Engine::run(const Graph& graph, const RunOptions& options) {
  detail::RunState state(&current_monitor());
  return execute(graph, options, *state_, state);
}

Run Engine::start(Graph graph, RunOptions options) {
  auto state = std::make_shared<detail::RunState>(nullptr);
  auto work = [graph = std::move(graph), options = std::move(options), engine = state_, state] {
    return execute(graph, options, *engine, *state);
  };
  return {state, std::async(std::launch::async, std::move(work))};
}

SharedData Engine::compute(const Graph& graph, const std::string& node, RunOptions options) {
  SharedData result;
  options.targets = {node};
  options.on_result = [&](const Node&, const SharedData& data, auto) { result = data; };
  if (!options.step && !options.time) options.step = 0;
  const NodeType* type = find_node_type(graph.node(node).type);
  if (type != nullptr && !type->output) throw NodeError(node, "it has no output", true);
  run(graph, options);
  return result;
}

std::size_t Engine::cached_bytes() const {
  return state_->cache.bytes();
}

void Engine::clear_cache() {
  state_->cache.clear();
}

void Engine::forget(std::span<const Buffer* const> buffers) {
  state_->cache.forget(buffers);
}

}  // namespace sluice
