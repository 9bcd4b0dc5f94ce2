#pragma once

#include <sluice/dataflow/plan.hpp>
#include <sluice/dataflow/run.hpp>

namespace sluice::detail {

/// Where one node stands at one step of a run.
struct NodeMoment {
  /// For a source, its own step.
  std::size_t source_step = 0;
  /// The run's step from which the node's output has been what it is now.
  std::size_t since = 0;
  /// No value unless it depends on a series.
  std::optional<double> time;
};

/// The steps of a run: one for each time that any source has, or the one that was picked. At each,
/// a source stands at its latest step so far, or else its first.
class Timeline {
 public:
  /// `source_times` has an entry per node. Throws Error if the options pick no step of the data.
  Timeline(const Plan& plan, std::vector<std::vector<double>> source_times,
           const RunOptions& options);

  std::size_t size() const { return picked_ ? 1 : std::max<std::size_t>(times_.size(), 1); }
  const std::vector<double>& all_times() const { return times_; }
  /// Says which step was taken for a time that matches none; empty otherwise.
  const std::string& remark() const { return remark_; }

  /// An entry per node.
  std::vector<NodeMoment> at(std::size_t step) const;

 private:
  std::size_t find_step(Id step) const;
  std::size_t find_time(double time);
  NodeMoment of_series(const std::vector<double>& times, std::size_t step) const;

  const Plan& plan_;
  std::vector<std::vector<double>> source_times_;
  std::vector<double> times_;
  std::optional<std::size_t> picked_;
  std::string remark_;
};

}  // namespace sluice::detail
