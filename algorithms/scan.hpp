#pragma once

// Running totals. The operator is associative, and need not commute. Values are cast to the type of
// the output, which is as long as the input and may be the input itself. Floating-point sums differ
// in their rounding between devices, and on a GPU between runs.

#include <sluice/algorithms/for_each.hpp>
#include <sluice/algorithms/inputs.hpp>
#include <sluice/algorithms/operators.hpp>

#include <optional>

namespace sluice::SLUICE_DEVICE {
namespace detail {

/// A back end's scans, for an input of T that is not empty.
template <class In, class T, class Operator>
T scan_through(const In& input, Array<T>& output, const Operator& operation);
template <class In, class T, class Operator>
T scan_before(const In& input, Array<T>& output, const T& initial, const Operator& operation);

}  // namespace detail

/// `output[i]` combines the values from 0 to i. Returns the last; T{} if there is none.
template <Input In, class T, class Operator = std::plus<>>
T scan_inclusive(const In& input, Array<T>& output, const Operator& operation = {}) {
  require_same_size("scan", input.size(), output.size());
  return output.empty() ? T{} : detail::scan_through(converted<T>(input), output, operation);
}

/// `output[i]` combines `initial` and the values before i. Returns the same over all values.
template <Input In, class T, class Operator = std::plus<>>
T scan_exclusive(const In& input, Array<T>& output, std::type_identity_t<T> initial = {},
                 const Operator& operation = {}) {
  require_same_size("scan", input.size(), output.size());
  if (output.empty()) return initial;
  return detail::scan_before(converted<T>(input), output, initial, operation);
}

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(scan.hpp))
#include SLUICE_BACK_END(scan.hpp)
#else
#include <sluice/algorithms/generic/scan.hpp>
#endif
