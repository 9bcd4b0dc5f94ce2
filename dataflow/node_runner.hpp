#pragma once

#include <sluice/dataflow/cache.hpp>
#include <sluice/dataflow/device_choice.hpp>
#include <sluice/dataflow/plan.hpp>
#include <sluice/dataflow/run_state.hpp>

#include <set>

namespace sluice::detail {

/// A node has failed for lack of memory, which smaller pieces may cure.
class NodeOutOfMemory : public NodeError {
 public:
  NodeOutOfMemory(const std::string& node, const std::string& cause)
      : NodeError(node, cause, false) {}
};

/// What an Engine keeps from run to run.
struct EngineState {
  explicit EngineState(EngineOptions given) : options(std::move(given)) {}

  const EngineOptions options;
  Cache cache{options.cache_bytes};
  DeviceChooser chooser{options};
};

/// One execution of a node that computes.
struct Task {
  NodeId id;
  std::span<const Input> inputs;
  const FieldNames& wanted;
  /// Whether fields may have been left out upstream.
  bool may_lack_fields;
  /// As in Workload.
  Id uses_of_input;
  Id steps_left;
};

/// Does single nodes' work for a run: on the right device, watched, timed, and with errors that
/// name the node. Several threads may use it at once.
class NodeRunner {
 public:
  /// Starts the device if one is named, and throws if it cannot.
  NodeRunner(const Plan& plan, const RunOptions& options, EngineState& engine, RunState& state);

  Result read(NodeId id, const Source& source, ReadRequest request, bool is_ahead);
  Result compute(const Task& task);
  /// A node's work on one piece, which is not counted as an execution.
  void work_on_piece(const Task& task, FunctionRef<void(const Device&)> work);
  void feed(NodeId id, Sink& sink, const Data& data, std::optional<double> time);
  /// Any other work of a node, such as opening its file.
  void attend(NodeId id, FunctionRef<void()> work, bool is_ahead = false);

  /// Records a result as the node's latest, be it new or remembered, and passes on its notes.
  void announce(NodeId id, const Result& result);
  void deliver(NodeId id, const Result& result, std::optional<double> time);
  void note(NodeId id, const std::string& text);

  /// The host if none was named.
  const Device& named_device() const { return named_device_ != nullptr ? *named_device_ : cpu(); }

  // For work that is done in pieces, or by other ranks.

  void count_execution(NodeId id);
  void count_pieces(Id pieces) { report_.pieces += pieces; }
  void record_device(NodeId id, const Device& device);
  void record_size(NodeId id, const DataSize& size);
  /// Adds the report of a rank that has worked at the same time, and passes on its notes.
  void include(const std::vector<NodeReport>& nodes, Id pieces, bool has_last_step);

  const Report& report() const { return report_; }
  Report take_report() { return std::move(report_); }

 private:
  Workload workload_of(const Task& task) const;
  /// Locks `trial` if others are to wait for this execution to be timed.
  const Device& device_for(const Workload& work, std::unique_lock<std::mutex>& trial);
  Result compute_with_room(const Task& task, const Workload& work, const Device& device);
  Result compute_on(const Task& task, const Workload& work, const Device& device);
  void on_device(const Task& task, FunctionRef<void(const Workload&, const Device&)> work);

  const Plan& plan_;
  const RunOptions& options_;
  EngineState& engine_;
  RunState& state_;
  /// Null for `auto`.
  const Device* named_device_ = nullptr;
  std::atomic<bool> gpu_is_full_ = false;
  std::atomic<int> nodes_at_work_ = 0;
  /// A device other than the host serves one node at a time: more would only need more memory.
  std::mutex device_mutex_;
  std::mutex trial_mutex_;
  /// Guards the rest, and the caller's callbacks.
  std::mutex mutex_;
  Report report_;
  std::set<std::pair<NodeId, std::string>> noted_;
};

}  // namespace sluice::detail
