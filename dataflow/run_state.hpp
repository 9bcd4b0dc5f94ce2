#pragma once

#include <sluice/algorithms/monitor.hpp>
#include <sluice/dataflow/run.hpp>

#include <atomic>
#include <mutex>

namespace sluice::detail {

class NodeMonitor;

/// What a run shares with whoever watches it: how far it is, and whether to stop. Thread-safe.
class RunState {
 public:
  /// The run also stops when `caller`, which may be null, says so.
  explicit RunState(const Monitor* caller) : caller_(caller) {}

  /// Returns false if it is too late.
  bool cancel();
  bool is_cancelled() const;
  /// From here on the run cannot be cancelled, so that all of its outputs appear or none does.
  /// Throws Cancelled if it has been.
  void begin_commit();

  void begin_step(std::size_t step, std::size_t step_count, std::size_t nodes_due);
  void node_done();
  /// How far the pieces of the present step are, from 0 to 1, which stands in for its nodes.
  void set_share_of_pieces(double share);
  Progress progress();

 private:
  friend class NodeMonitor;

  enum class Phase : std::uint8_t { working, cancelled, committing };

  const Monitor* caller_;
  std::atomic<Phase> phase_ = Phase::working;
  std::mutex mutex_;
  Progress progress_;
  std::size_t nodes_due_ = 0;
  std::size_t nodes_done_ = 0;
  std::optional<double> share_of_pieces_;
  std::vector<const NodeMonitor*> at_work_;
};

/// Watches the calling thread's work for one node, for as long as it lives.
class NodeMonitor final : public Monitor {
 public:
  using KernelSink = std::function<void(std::string_view, std::size_t)>;

  /// Work for a later step is left out of the progress.
  NodeMonitor(RunState& run, const Node& node, KernelSink on_kernel, bool is_ahead);
  ~NodeMonitor() override;

  bool cancelled() const override { return run_.is_cancelled(); }
  void step_started(std::string_view name, std::size_t size) override;
  void step_advanced(std::size_t items) override { items_done_ += items; }
  void uploaded(std::size_t bytes) override { bytes_uploaded += bytes; }
  void downloaded(std::size_t bytes) override { bytes_downloaded += bytes; }

  std::atomic<std::size_t> bytes_uploaded = 0;
  std::atomic<std::size_t> bytes_downloaded = 0;

 private:
  friend class RunState;

  /// How many kernels a node has is not known, so each is taken for a share of what is left.
  double fraction() const;

  RunState& run_;
  const Node& node_;
  KernelSink on_kernel_;
  std::string kernel_;
  std::size_t items_ = 0;
  std::atomic<std::size_t> items_done_ = 0;
  double fraction_before_kernel_ = 0;
  MonitorScope scope_{*this};
};

}  // namespace sluice::detail
