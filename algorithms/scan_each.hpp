#pragma once

#include <sluice/algorithms/for_each.hpp>
#include <sluice/algorithms/inputs.hpp>
#include <sluice/algorithms/operators.hpp>

#include <optional>

namespace sluice::SLUICE_DEVICE::detail {

/// What the generic scans are made of. For each i of an input that is not empty, and after the last
/// use of value i, calls `worklet(i, before, through)` with the totals without and with that value.
/// Where there is no initial value, the first `before` means nothing. Returns the grand total.
template <class In, class Operator, class Worklet>
ValueOf<In> scan_each(const Kernel& kernel, const In& input,
                      const std::optional<ValueOf<In>>& initial, const Operator& operation,
                      const Worklet& worklet);

}  // namespace sluice::SLUICE_DEVICE::detail

#include SLUICE_BACK_END(scan_each.hpp)
