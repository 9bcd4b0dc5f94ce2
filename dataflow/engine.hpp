#pragma once

#include <sluice/dataflow/node_error.hpp>
#include <sluice/dataflow/run.hpp>

#include <chrono>
#include <future>
#include <memory>
#include <span>

namespace sluice {

/// What `auto` assumes of the GPU.
struct GpuModel {
  std::string name = "cuda";
  /// What starting and stopping it adds to a process.
  double start_seconds = 0.3;
  double bytes_per_second = 8e9;
  /// How many of the host's cores it does the work of.
  double cores = 200;
  /// What a filter takes on the smallest block.
  double least_seconds = 2e-4;
};

struct EngineOptions {
  /// The most that results may hold between runs. With 0, each is freed after its last use.
  std::size_t cache_bytes = std::size_t{2} << 30;
  GpuModel gpu;
  std::function<const Device&(std::string_view)> find_device = sluice::find_device;
};

namespace detail {
struct EngineState;
class RunState;
}  // namespace detail

/// A run in the background. Destroying it cancels it, and waits.
class Run {
 public:
  Run(Run&&) noexcept = default;
  Run& operator=(Run&& other) noexcept;
  ~Run();

  /// Returns at once. The run then stops at its next chunk of work, and writes nothing; unless its
  /// outputs are being committed already, in which case this returns false.
  bool cancel();
  Progress progress() const;
  /// Whether the run has ended, one way or another, within that time.
  bool wait_for(std::chrono::milliseconds time) const;
  /// Waits. Throws what Engine::run would.
  const Report& report() const;

 private:
  friend class Engine;
  Run(std::shared_ptr<detail::RunState> state, std::shared_future<Report> report);

  std::shared_ptr<detail::RunState> state_;
  std::shared_future<Report> report_;
};

/// Runs graphs, and remembers results by their parameters and inputs, so that after an edit only
/// what is downstream of it runs again. Any number of runs may be under way at once.
class Engine {
 public:
  explicit Engine(EngineOptions options = {});

  /// Throws NodeError for what went wrong in a node, Cancelled if the caller's Monitor says so, and
  /// Error or UsageError for the rest. Sinks commit only once everything else has succeeded.
  Report run(const Graph& graph, const RunOptions& options = {});

  /// The same on another thread. The run may outlive the engine.
  Run start(Graph graph, RunOptions options = {});

  /// One node's output; of a series, the first step unless the options pick another.
  SharedData compute(const Graph& graph, const std::string& node, RunOptions options = {});

  std::size_t cached_bytes() const;
  void clear_cache();
  /// Drops the cached results that use any of these buffers, so that the caller may change them.
  void forget(std::span<const Buffer* const> buffers);

 private:
  std::shared_ptr<detail::EngineState> state_;
};

}  // namespace sluice
