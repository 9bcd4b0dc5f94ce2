#pragma once

#include <sluice/dataflow/graph.hpp>
#include <sluice/dataflow/port.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace sluice {

class Team;

struct RunOptions {
  /// `auto`, or a name that find_device knows.
  std::string device = "auto";
  /// 0 for as many as the caller has.
  int threads = 0;
  /// One step of a series instead of all: by position, -1 being the last, or the nearest to a time.
  std::optional<Id> step;
  std::optional<double> time;
  /// The most that the process may have resident; by default, what is available. Data that would
  /// not fit goes through piece by piece.
  std::optional<std::size_t> memory_limit;
  /// Cuts the data into that many pieces even if it fits, or into more if those do not.
  std::optional<Id> pieces;
  /// The processes that share the run, each of which makes the same call; null for this one alone.
  /// Results reach the first of them only.
  Team* team = nullptr;

  /// The nodes to run, with what they depend on. With none, every node that nothing consumes.
  std::vector<std::string> targets;
  /// Reads fields that nothing uses yet, so that choosing another does not read the file again.
  bool read_every_field = false;

  // These are called from the run's threads, one at a time.

  /// Takes each step's output of the targets that have one.
  std::function<void(const Node&, const SharedData&, std::optional<double> time)> on_result;
  /// Takes remarks for the user, each once.
  std::function<void(const Node&, const std::string&)> on_note;
  /// Sees each kernel, or stage of reading or writing, begin on that many items.
  std::function<void(const Node&, std::string_view, std::size_t)> on_kernel;
};

/// What one node did, summed over the steps of a series.
struct NodeReport {
  std::string name;
  std::string type;
  std::string variant;
  /// Where its last result was made.
  std::string device = "cpu";
  /// The wall time of all its own work, transfers included.
  double seconds = 0;
  /// 0 if everything that was wanted of it came from the cache.
  Id executions = 0;
  std::size_t bytes_uploaded = 0;
  std::size_t bytes_downloaded = 0;
  /// Of its last result; no value for a sink, or where no result was needed.
  std::optional<DataSize> size;
  std::vector<std::string> notes;

  bool cached() const { return executions == 0; }
};

struct Report {
  /// Each after its inputs.
  std::vector<NodeReport> nodes;
  /// The time of every step of the data, picked or not; empty if it is not a series.
  std::vector<double> times;
  double seconds = 0;
  /// The part of `seconds` that went to starting a device that was named.
  double device_start_seconds = 0;
  /// How many pieces the data went through in, over all steps and ranks; 0 if it went whole.
  Id pieces = 0;

  /// Throws UsageError if the run had no such node.
  const NodeReport& node(std::string_view name) const;
};

struct Progress {
  /// Of the whole run, from 0 to 1. An estimate, which never falls.
  double fraction = 0;
  /// The step of a series that is under way, counting from 0, and how many there are.
  std::size_t step = 0;
  std::size_t step_count = 1;
  /// The node that has been at work the longest, and its kernel; empty between nodes.
  std::string node;
  std::string kernel;
};

}  // namespace sluice
