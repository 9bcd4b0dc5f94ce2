#pragma once

#include <sluice/algorithms/types.hpp>

#include <array>
#include <mutex>

namespace sluice {

/// Finds the best number of blocks for one kernel on one device by timing its first launches. Keep
/// it for as long as the kernel is in use. Threads may share it.
class GridTuner {
 public:
  /// The multiples of the device's default number of blocks that are tried.
  static constexpr std::array<Id, 5> multiples{1, 2, 4, 16, 64};
  /// The quickest of a multiple's trials counts, since a first launch also loads the kernel.
  static constexpr int trials_each = 3;

  bool is_settled() const;
  /// The multiple to try next, or the best one once the trials are over.
  Id multiple() const;
  void record(Id multiple, double time_per_item);

 private:
  static constexpr int trial_count = trials_each * static_cast<int>(multiples.size());

  mutable std::mutex mutex_;
  int trials_ = 0;
  Id best_multiple_ = 1;
  double best_time_ = 0;
};

}  // namespace sluice
