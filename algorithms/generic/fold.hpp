#pragma once

// Serial reductions and scans of the values from `begin` to `end`, of which there is at least one.

#include <sluice/algorithms/inputs.hpp>
#include <sluice/algorithms/operators.hpp>

namespace sluice::SLUICE_DEVICE::detail {

template <class View, class Operator>
SLUICE_FUNCTION ValueOfView<View> fold_in_order(const View& values, Id begin, Id end,
                                                const Operator& operation) {
  using T = ValueOfView<View>;
  T total = values[begin];
  for (Id i = begin + 1; i < end; ++i) total = static_cast<T>(operation(total, values[i]));
  return total;
}

/// Calls `worklet(i, before, through)` as scan_each does. `carried` may be null. The arguments are
/// copies, which the compiler can keep in registers.
template <class View, class Operator, class Worklet>
SLUICE_FUNCTION ValueOfView<View> scan_in_order(const View values, Id begin, Id end,
                                                const ValueOfView<View>* carried,
                                                const Operator operation, const Worklet worklet) {
  using T = ValueOfView<View>;
  T total = carried ? *carried : values[begin];
  if (!carried) worklet(begin++, total, total);
  for (Id i = begin; i < end; ++i) {
    const T through = static_cast<T>(operation(total, values[i]));
    worklet(i, total, through);
    total = through;
  }
  return total;
}

/// Keeps several totals, which do not wait for each other and which the compiler can put in
/// vectors. The operator has to commute.
template <class View, class Operator>
SLUICE_FUNCTION ValueOfView<View> fold_in_lanes(const View& values, Id begin, Id end,
                                                const Operator& operation) {
  using T = ValueOfView<View>;
  constexpr Id lanes = 128 / sizeof(T);
  if constexpr (lanes > 1) {
    if (end - begin >= 2 * lanes) {
      T totals[lanes];
      for (Id lane = 0; lane < lanes; ++lane) {
        totals[lane] = values[begin + lane];
      }
      for (begin += lanes; begin < end; begin += lanes) {
        const Id count = std::min(Id{lanes}, end - begin);
        for (Id lane = 0; lane < count; ++lane) {
          totals[lane] = static_cast<T>(operation(totals[lane], values[begin + lane]));
        }
      }
      return fold_in_order(&totals[0], 0, lanes, operation);
    }
  }
  return fold_in_order(values, begin, end, operation);
}

}  // namespace sluice::SLUICE_DEVICE::detail
