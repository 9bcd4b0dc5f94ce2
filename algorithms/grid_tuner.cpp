#include <sluice/algorithms/grid_tuner.hpp>

namespace sluice {

bool GridTuner::is_settled() const {
  const std::scoped_lock lock(mutex_);
  return trials_ >= trial_count;
}

Id GridTuner::multiple() const {
  const std::scoped_lock lock(mutex_);
  return trials_ >= trial_count ? best_multiple_ : multiples.at(trials_ % multiples.size());
}

void GridTuner::record(Id multiple, double time_per_item) {
  const std::scoped_lock lock(mutex_);
  if (trials_++ == 0 || time_per_item < best_time_) {
    best_multiple_ = multiple;
    best_time_ = time_per_item;
  }
}

}  // namespace sluice
