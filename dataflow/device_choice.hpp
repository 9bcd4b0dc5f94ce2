#pragma once

#include <sluice/dataflow/engine.hpp>
#include <sluice/dataflow/node_type.hpp>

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
  /// For a node without inputs, the declared cost per point of the nodes that use its output and
  /// leave their own where it is.
  double nanoseconds_downstream = 0;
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

  /// Whether this is the first of many such executions, whose time should be known before the
  /// others choose.
  bool wants_trial(const Workload& work);

  /// Takes a time on the host, with the cores to itself, as the measure for such work from now on.
  void learn(const Workload& work, double seconds, const Data& output);

 private:
  struct Experience {
    double points;
    double seconds_per_point;
    double output_bytes_per_point;
  };

  /// Null unless work of this type and about this size has been timed.
  const Experience* experience_of(const Workload& work) const;
  const Device& start_gpu();

  const EngineOptions& options_;
  std::mutex mutex_;
  std::map<const NodeType*, Experience> experience_;
  /// Null until it has been started.
  const Device* gpu_ = nullptr;
  bool gpu_is_missing_ = false;
  /// What the GPU would have saved so far on the input that was seen last. An editor's next run is
  /// not in sight, so the GPU is taken once that would have paid for it.
  std::weak_ptr<const Data> last_input_;
  double seconds_forgone_ = 0;
};

}  // namespace sluice::detail
