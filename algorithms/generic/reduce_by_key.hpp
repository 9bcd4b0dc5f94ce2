#pragma once

#include <sluice/algorithms/generic/run_total.hpp>

namespace sluice::SLUICE_DEVICE::detail {

template <class Keys, class In, class Operator, class Equal>
Keyed<ValueOf<Keys>, ValueOf<In>> reduce_runs(const Keys& keys, const In& input,
                                              const Operator& operation, const Equal& equal) {
  using T = ValueOf<In>;
  const Id size = keys.size();
  const StartsRun<ViewOf<Keys>, Equal> starts_run{read(keys), equal};
  const Returning<T, Operator> combine{operation};
  const auto values = read(input);
  const auto tiles = totals_through_tiles<true>(starts_run, values, size, operation);
  const RunTotal<T>* through_tile = read(tiles);
  const RunTotal<T> all = tiles.value_at(tiles.size() - 1);

  Keyed<ValueOf<Keys>, T> runs{Array<ValueOf<Keys>>(all.runs), Array<T>(all.runs)};
  auto* last_keys = write(runs.keys);
  T* totals = write(runs.values);
  // At each value up to its last start, a tile writes as if a run began there. Where none does, it
  // writes the same places again later. No other tile writes them.
  for_each({"reduce by key", 1}, tiles.size(), [=] SLUICE_WORKLET(Id tile) {
    const Id begin = tile * keyed_tile_size;
    const Id last = last_start(starts_run, begin, std::min(begin + keyed_tile_size, size));
    RunTotal<T> before = tile > 0 ? through_tile[tile - 1] : RunTotal<T>{values[0], 1};
    for (Id i = std::max<Id>(begin, 1); i <= last; ++i) {
      const bool starts = starts_run.after_first(i);
      const T value = values[i];
      totals[before.runs - 1] = before.total;
      last_keys[before.runs - 1] = starts_run.keys[i - 1];
      before = {choose(starts, value, combine(before.total, value)), before.runs + Id{starts}};
    }
    if (tile == 0) {
      last_keys[all.runs - 1] = starts_run.keys[size - 1];
      totals[all.runs - 1] = all.total;
    }
  });
  return runs;
}

}  // namespace sluice::SLUICE_DEVICE::detail
