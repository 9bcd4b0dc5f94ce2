#pragma once

#include <sluice/dataflow/engine.hpp>
#include <sluice/dataflow/node_type.hpp>

#include <future>
#include <map>
#include <mutex>

namespace sluice::detail {

/// One execution of a node, as far as the choice of its device depends on it.
struct Workload {
  const NodeType& type;
  std::span<const Input> inputs;
  double points = 0;
  Id blocks = 0;
  /// How many nodes, this one among them, have yet to use the same input: a sweep has many.
  Id uses_of_input = 1;
  /// This step and those after it.
  Id steps_left = 1;
  /// Whether the output is wanted on the host.
  bool comes_down = false;
};

/// Decides where `auto` runs each node: on the GPU if the work that is in sight saves more than the
/// transfers take and, the first time, than starting it does. Thread-safe.
class DeviceChooser {
 public:
  explicit DeviceChooser(const EngineOptions& options) : options_(options) {}

  const Device& choose(const Workload& work);

  /// Takes a time on the host, with the cores to itself, as the measure for such work from now on.
  void learn(const Workload& work, double seconds, const Data& output);

 private:
  struct Experience {
    double points;
    double seconds_per_point;
    double output_bytes_per_point;
  };

  Experience expected(const Workload& work) const;
  /// Null until it has started, and if it cannot.
  const Device* gpu_if_started() const;

  const EngineOptions& options_;
  std::mutex mutex_;
  std::map<const NodeType*, Experience> experience_;
  std::shared_future<const Device*> gpu_;
  /// What the GPU would have saved so far on the input that was seen last. An editor's next run is
  /// not in sight, so the GPU is taken once that would have paid for it.
  std::weak_ptr<const Data> last_input_;
  double seconds_forgone_ = 0;
};

}  // namespace sluice::detail
