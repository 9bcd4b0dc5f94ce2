#pragma once

#include <sluice/algorithms/generic/run_total.hpp>

namespace sluice::SLUICE_DEVICE::detail {

template <class Keys, class In, class T, class Operator, class Equal>
void scan_runs_through(const Keys& keys, const In& input, T* out, const Operator& operation,
                       const Equal& equal) {
  const Id size = keys.size();
  const StartsRun<ViewOf<Keys>, Equal> starts_run{read(keys), equal};
  const Returning<T, Operator> combine{operation};
  const auto values = read(input);
  const auto totals = totals_through_tiles<false>(starts_run, values, size, operation);
  const RunTotal<T>* through_tile = read(totals);
  for_each({"inclusive scan by key", 1}, totals.size(), [=] SLUICE_WORKLET(Id tile) {
    const Id begin = tile * keyed_tile_size;
    const Id end = std::min(begin + keyed_tile_size, size);
    T total = values[begin];
    if (!starts_run(begin)) total = combine(through_tile[tile - 1].total, total);
    out[begin] = total;
    for (Id i = begin + 1; i < end; ++i) {
      const T value = values[i];
      total = choose(starts_run.after_first(i), value, combine(total, value));
      out[i] = total;
    }
  });
}

template <class Keys, class In, class T, class Operator, class Equal>
void scan_runs_before(const Keys& keys, const In& input, T* out, const T& initial,
                      const Operator& operation, const Equal& equal) {
  const Id size = keys.size();
  const StartsRun<ViewOf<Keys>, Equal> starts_run{read(keys), equal};
  const Returning<T, Operator> combine{operation};
  const auto values = read(input);
  const auto totals = totals_through_tiles<false>(starts_run, values, size, operation);
  const RunTotal<T>* through_tile = read(totals);
  for_each({"exclusive scan by key", 1}, totals.size(), [=] SLUICE_WORKLET(Id tile) {
    const Id begin = tile * keyed_tile_size;
    const Id end = std::min(begin + keyed_tile_size, size);
    T total = starts_run(begin) ? initial : combine(initial, through_tile[tile - 1].total);
    for (Id i = begin; i < end - 1; ++i) {
      const T through = combine(total, values[i]);
      out[i] = total;
      total = choose(starts_run.after_first(i + 1), initial, through);
    }
    out[end - 1] = total;
  });
}

}  // namespace sluice::SLUICE_DEVICE::detail
