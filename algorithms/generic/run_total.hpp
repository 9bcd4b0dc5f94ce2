#pragma once

// A scan by key is a plain scan of values that know whether they begin a run (Blelloch, "Prefix
// sums and their applications", 1990).

#include <sluice/algorithms/run_starts.hpp>
#include <sluice/algorithms/scan_each.hpp>

namespace sluice::SLUICE_DEVICE::detail {

/// `condition ? yes : no`. Short runs would make a CPU mispredict a branch, so integers get none.
template <class T>
SLUICE_FUNCTION T choose(bool condition, const T& yes, const T& no) {
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    return static_cast<T>(no ^ ((yes ^ no) & static_cast<T>(-Id{condition})));
  } else {
    return condition ? yes : no;
  }
}

template <class T>
struct RunTotal {
  /// The total since the last start of a run.
  T total;
  /// The number of runs that start among the values.
  Id runs;
};

template <class T, class Operator>
struct JoinRunTotals {
  Operator operation;

  SLUICE_FUNCTION RunTotal<T> operator()(const RunTotal<T>& left, const RunTotal<T>& right) const {
    const auto joined = static_cast<T>(operation(left.total, right.total));
    return {choose(right.runs > 0, right.total, joined), left.runs + right.runs};
  }
};

}  // namespace sluice::SLUICE_DEVICE::detail
