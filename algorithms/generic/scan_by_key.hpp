#pragma once

#include <sluice/algorithms/generic/run_total.hpp>

namespace sluice::SLUICE_DEVICE::detail {

template <class Keys, class In, class T, class Operator, class Equal>
void scan_runs_through(const Keys& keys, const In& input, T* out, const Operator& operation,
                       const Equal& equal) {
  const StartsRun<ViewOf<Keys>, Equal> starts_run{read(keys), equal};
  const auto values = read(input);
  const auto totals = generated(
      input.size(), [=] SLUICE_WORKLET(Id i) { return RunTotal<T>{values[i], starts_run(i)}; });
  scan_each("inclusive scan by key", totals, std::nullopt, JoinRunTotals<T, Operator>{operation},
            [=] SLUICE_WORKLET(Id i, const RunTotal<T>&, const RunTotal<T>& through) {
              out[i] = through.total;
            });
}

template <class Keys, class In, class T, class Operator, class Equal>
void scan_runs_before(const Keys& keys, const In& input, T* out, const T& initial,
                      const Operator& operation, const Equal& equal) {
  const StartsRun<ViewOf<Keys>, Equal> starts_run{read(keys), equal};
  const auto values = read(input);
  const auto totals = generated(input.size(), [=] SLUICE_WORKLET(Id i) {
    const bool starts = starts_run(i);
    const T value = values[i];
    return RunTotal<T>{choose(starts, static_cast<T>(operation(initial, value)), value), starts};
  });
  scan_each("exclusive scan by key", totals, RunTotal<T>{initial, 0},
            JoinRunTotals<T, Operator>{operation},
            [=] SLUICE_WORKLET(Id i, const RunTotal<T>& before, const RunTotal<T>& through) {
              out[i] = choose(through.runs > before.runs, initial, before.total);
            });
}

}  // namespace sluice::SLUICE_DEVICE::detail
