#pragma once

#include <sluice/algorithms/generic/run_total.hpp>

namespace sluice::SLUICE_DEVICE::detail {

template <class Keys, class In, class Operator, class Equal>
Keyed<ValueOf<Keys>, ValueOf<In>> reduce_runs(const Keys& keys, const In& input,
                                              const Operator& operation, const Equal& equal) {
  using T = ValueOf<In>;
  const Id size = keys.size();
  const StartsRun<ViewOf<Keys>, Equal> starts_run{read(keys), equal};
  const auto values = read(input);
  Keyed<ValueOf<Keys>, T> runs{Array<ValueOf<Keys>>(size), Array<T>(size)};
  auto* first_keys = write(runs.keys);
  T* totals = write(runs.values);
  const RunTotal<T> last = scan_each(
      "reduce by key",
      generated(size, [=] SLUICE_WORKLET(Id i) { return RunTotal<T>{values[i], starts_run(i)}; }),
      std::nullopt, JoinRunTotals<T, Operator>{operation},
      [=] SLUICE_WORKLET(Id i, const RunTotal<T>& before, const RunTotal<T>& through) {
        if (i == 0 || through.runs > before.runs) {
          first_keys[through.runs - 1] = starts_run.keys[i];
          if (i > 0) totals[before.runs - 1] = before.total;
        }
        if (i == size - 1) totals[through.runs - 1] = through.total;
      });
  return {shrunk(runs.keys, last.runs), shrunk(runs.values, last.runs)};
}

}  // namespace sluice::SLUICE_DEVICE::detail
