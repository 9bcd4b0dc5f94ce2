#pragma once

// Running totals that begin again with each run of keys, where a run goes on while
// `equal(previous, next)`. All that scan.hpp says holds here too. The output must not be the keys.

#include <sluice/algorithms/for_each.hpp>
#include <sluice/algorithms/inputs.hpp>
#include <sluice/algorithms/operators.hpp>

namespace sluice::SLUICE_DEVICE {
namespace detail {

/// A back end's scans, for values of T that are not empty.
template <class Keys, class In, class T, class Operator, class Equal>
void scan_runs_through(const Keys& keys, const In& input, T* out, const Operator& operation,
                       const Equal& equal);
template <class Keys, class In, class T, class Operator, class Equal>
void scan_runs_before(const Keys& keys, const In& input, T* out, const T& initial,
                      const Operator& operation, const Equal& equal);

}  // namespace detail

/// `output[i]` combines the values from the start of its run to i.
template <Input Keys, Input In, class T, class Operator = std::plus<>,
          class Equal = std::equal_to<>>
void scan_inclusive_by_key(const Keys& keys, const In& input, Array<T>& output,
                           const Operator& operation = {}, const Equal& equal = {}) {
  require_same_size("scan by key", keys.size(), input.size());
  require_same_size("scan by key", keys.size(), output.size());
  if (output.empty()) return;
  detail::scan_runs_through(keys, converted<T>(input), write(output), operation, equal);
}

/// `output[i]` combines `initial` and the values of its run that come before i.
template <Input Keys, Input In, class T, class Operator = std::plus<>,
          class Equal = std::equal_to<>>
void scan_exclusive_by_key(const Keys& keys, const In& input, Array<T>& output,
                           std::type_identity_t<T> initial = {}, const Operator& operation = {},
                           const Equal& equal = {}) {
  require_same_size("scan by key", keys.size(), input.size());
  require_same_size("scan by key", keys.size(), output.size());
  if (output.empty()) return;
  detail::scan_runs_before(keys, converted<T>(input), write(output), initial, operation, equal);
}

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(scan_by_key.hpp))
#include SLUICE_BACK_END(scan_by_key.hpp)
#else
#include <sluice/algorithms/generic/scan_by_key.hpp>
#endif
