#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/timeline.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace sluice::detail {
namespace {

/// Times are often stored as float32, and typed with a few digits.
constexpr double time_tolerance = 1e-6;

}  // namespace

Timeline::Timeline(const Plan& plan, std::vector<std::vector<double>> source_times,
                   const RunOptions& options)
    : plan_(plan), source_times_(std::move(source_times)) {
  for (const std::vector<double>& times : source_times_) {
    if (times.empty()) continue;
    // A time that one source has twice stays twice.
    std::vector<double> both;
    std::ranges::set_union(times_, times, std::back_inserter(both));
    times_ = std::move(both);
  }
  if (options.step) picked_ = find_step(*options.step);
  if (options.time) picked_ = find_time(*options.time);
}

std::size_t Timeline::find_step(Id step) const {
  const Id count = std::max<Id>(std::ssize(times_), 1);
  if (step >= -count && step < count) return step < 0 ? step + count : step;
  throw Error(count == 1
                  ? fmt::format("there is no step {}; the data has only step 0", step)
                  : fmt::format("there is no step {}; the steps are 0 to {}", step, count - 1));
}

std::size_t Timeline::find_time(double time) {
  if (times_.empty()) {
    throw Error(fmt::format("there is no time {}, since the data is not a series", time));
  }
  const auto nearest =
      std::ranges::min_element(times_, {}, [&](double other) { return std::abs(other - time); });
  const std::size_t step = nearest - times_.begin();
  if (std::abs(*nearest - time) <= time_tolerance * std::abs(*nearest)) return step;
  if (time < times_.front() || time > times_.back() || std::isnan(time)) {
    throw Error(fmt::format("there is no time {}; the times run from {} to {}", time,
                            times_.front(), times_.back()));
  }
  remark_ = fmt::format("took step {}, at time {}, as the nearest to {}", step, *nearest, time);
  return step;
}

NodeMoment Timeline::of_series(const std::vector<double>& times, std::size_t step) const {
  const auto position = [](const std::vector<double>& among, double time) -> std::size_t {
    return std::ranges::lower_bound(among, time) - among.begin();
  };
  const double now = times_[step];
  const std::size_t repeats = step - position(times_, now);
  const std::size_t reached = std::ranges::upper_bound(times, now) - times.begin();
  const std::size_t own = reached == 0 ? 0 : std::min(position(times, now) + repeats, reached - 1);
  const std::size_t since = position(times_, times[own]) + own - position(times, times[own]);
  return {.source_step = own, .since = own == 0 || picked_ ? 0 : since, .time = times[own]};
}

std::vector<NodeMoment> Timeline::at(std::size_t step) const {
  std::vector<NodeMoment> moments(plan_.size());
  for (NodeId id = 0; id < plan_.size(); ++id) {
    NodeMoment& moment = moments[id];
    if (!source_times_[id].empty()) moment = of_series(source_times_[id], picked_.value_or(step));
    for (const PlannedNode::Link& input : plan_[id].inputs) {
      const NodeMoment& fed = moments[input.from];
      moment.since = std::max(moment.since, fed.since);
      if (fed.time && (!moment.time || *fed.time > *moment.time)) moment.time = fed.time;
    }
    // An input that has not begun yet stands in with its first step, but does not set the time.
    if (moment.time && plan_[id].inputs.size() > 1) {
      const double now = times_[picked_.value_or(step)];
      if (*moment.time > now) moment.time = now;
    }
  }
  return moments;
}

}  // namespace sluice::detail
