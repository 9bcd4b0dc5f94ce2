#pragma once

#include <sluice/dataflow/node_runner.hpp>
#include <sluice/dataflow/pieces/relay.hpp>
#include <sluice/dataflow/pieces/route.hpp>
#include <sluice/dataflow/timeline.hpp>

namespace sluice::detail {

/// One run of a graph: which nodes are due at each step, and how long their results live.
class Execution {
 public:
  Execution(const Graph& graph, const RunOptions& options, EngineState& engine, RunState& state);

  Report run();

 private:
  /// A node's part in one step.
  struct Slot {
    NodeMoment moment;
    /// Its key in the cache; empty if it is not to be cached.
    std::string key;
    /// No data until it is there, nor after its last use.
    Result result;
    Id uses_left = 0;
  };

  struct Step {
    std::size_t index;
    std::vector<Slot> slots;
    std::vector<bool> is_due;
  };

  /// A result that a later step needs.
  struct Held {
    std::size_t since = 0;
    Result result;
    std::string key;
  };

  void open_sources();
  void open_sinks();
  void run_steps();
  void try_step(std::size_t index);
  void run_step(std::size_t index);
  void run_due_nodes(Step& step);
  void commit();
  std::future<std::vector<Held>> read_ahead(std::size_t index);

  // These are in execution_in_pieces.cpp.
  void choose_sharing();
  std::shared_ptr<Division> divide(NodeId id, std::size_t source_step);
  bool can_divide(std::size_t index);
  void stream(NodeId source, Step& step);
  void refuse_whole_source(const Route& route, std::size_t bytes) const;
  void pool_reports();
  /// Whether the source is to be read with a file's pieces welded.
  bool feeds_filter(NodeId id) const;
  /// The ranks that share each step.
  Team& step_team() const { return relay_ ? alone() : *options_.team; }

  Step prepare(std::size_t index, bool is_preview);
  std::string cache_key(NodeId id, const Step& step);
  std::optional<Result> recall(NodeId id, const Slot& slot);

  void execute(NodeId id, Step& step);
  void accept(NodeId id, Step& step, const Result& result);
  bool is_needed_later(NodeId id, const Step& step) const;

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const RunOptions& options_;
  EngineState& engine_;
  RunState& state_;
  const Plan plan_;
  NodeRunner runner_;
  int lanes_;

  std::vector<FieldNames> requests_;
  std::vector<std::shared_ptr<const Source>> sources_;
  std::optional<Timeline> timeline_;
  std::vector<NodeMoment> next_moments_;
  std::vector<NodeMoment> last_moments_;
  std::vector<std::filesystem::path> input_files_;
  std::optional<MemoryBudget> budget_;
  /// Set once a step has not fitted in memory whole.
  bool is_short_of_memory_ = false;
  bool has_run_a_step_ = false;
  /// Only where the ranks take steps in turns.
  std::optional<Relay> relay_;
  std::vector<std::unique_ptr<Sink>> sinks_;
  std::vector<Held> held_;
  /// For a target or a sink, the `since` of what it last passed on.
  std::vector<std::optional<std::size_t>> delivered_;

  /// Guards the slots' uses.
  std::mutex mutex_;
};

}  // namespace sluice::detail
