#pragma once

// The generic primitives by key work on tiles. A first pass finds what each tile hands on to the
// next, which is only the total of its last run. A second does the work, without a branch per
// value.

#include <sluice/algorithms/generic/as_bits.hpp>
#include <sluice/algorithms/generic/fold.hpp>
#include <sluice/algorithms/run_starts.hpp>
#include <sluice/algorithms/scan.hpp>

namespace sluice::SLUICE_DEVICE::detail {

inline constexpr Id keyed_tile_size = is_gpu ? 16 : 16384;

template <class T>
struct RunTotal {
  /// The total since the last start of a run.
  T total;
  /// The number of runs that start among the values.
  Id runs;
};

/// Makes a scan by key a plain scan (Blelloch, "Prefix sums and their applications", 1990).
template <class T, class Operator>
struct JoinRunTotals {
  Returning<T, Operator> operation;

  SLUICE_FUNCTION RunTotal<T> operator()(const RunTotal<T>& left, const RunTotal<T>& right) const {
    return {right.runs > 0 ? right.total : operation(left.total, right.total),
            left.runs + right.runs};
  }
};

/// Where the last run that starts in [begin, end) does so; before `begin` if none does.
template <class Starts>
SLUICE_FUNCTION Id last_start(const Starts& starts_run, Id begin, Id end) {
  Id i = end - 1;
  while (i >= begin && !starts_run(i)) --i;
  return i;
}

/// For each tile, the RunTotal of all values up to its end. Unless `counts_runs`, the numbers of
/// runs mean nothing, and most keys are never read.
template <bool counts_runs, class Starts, class View, class Operator>
Array<RunTotal<ValueOfView<View>>> totals_through_tiles(const Starts& starts_run,
                                                        const View& values, Id size,
                                                        const Operator& operation) {
  using T = ValueOfView<View>;
  Array<RunTotal<T>> totals(divide_rounding_up(size, keyed_tile_size));
  RunTotal<T>* of_tile = write(totals);
  for_each({"total last runs", 1}, totals.size(), [=] SLUICE_WORKLET(Id tile) {
    const Id begin = tile * keyed_tile_size;
    const Id end = std::min(begin + keyed_tile_size, size);
    const Id last = last_start(starts_run, begin, end);
    int runs = int{counts_runs ? starts_run(begin) : last >= begin};
    for (Id i = begin + 1; counts_runs && i <= last; ++i) runs += int{starts_run.after_first(i)};
    of_tile[tile] = {fold_in_order(values, std::max(last, begin), end, operation), runs};
  });
  scan_inclusive(totals, totals, JoinRunTotals<T, Operator>{{operation}});
  return totals;
}

}  // namespace sluice::SLUICE_DEVICE::detail
