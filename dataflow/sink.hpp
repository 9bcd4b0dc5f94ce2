#pragma once

#include <sluice/dataflow/source.hpp>

namespace sluice {

/// What a sink is told before any data is read.
struct SinkContext {
  /// Whether more than one step will come.
  bool is_series = false;
  /// The files that the run reads.
  const std::vector<std::filesystem::path>& inputs;
  NoteSink note;
};

class PieceSink;

/// Where data leaves a graph. One that is destroyed before `commit` leaves nothing behind.
class Sink {
 public:
  virtual ~Sink() = default;

  /// Called for each step, in order. There is a time if the data is from a series.
  virtual void take(const Data& data, std::optional<double> time) = 0;
  /// A way to take a step piece by piece instead; null if it has to come whole.
  virtual PieceSink* in_pieces() { return nullptr; }
  /// Called once the whole run has succeeded.
  virtual void commit() = 0;
};

}  // namespace sluice
