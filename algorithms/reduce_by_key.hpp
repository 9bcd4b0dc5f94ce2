#pragma once

#include <sluice/algorithms/copy.hpp>
#include <sluice/algorithms/keyed.hpp>
#include <sluice/algorithms/operators.hpp>

namespace sluice::SLUICE_DEVICE {
namespace detail {

/// A back end's reduce_by_key, for inputs that are not empty.
template <class Keys, class In, class Operator, class Equal>
Keyed<ValueOf<Keys>, ValueOf<In>> reduce_runs(const Keys& keys, const In& input,
                                              const Operator& operation, const Equal& equal);

}  // namespace detail

/// For each run of keys, in order, its last key and the total of its values. A run goes on while
/// `equal(previous, next)`. The operator is associative, and need not commute. For totals of a
/// wider type, pass `converted<T>(input)`. Throws Error if the sizes differ.
template <Input Keys, Input In, class Operator = std::plus<>, class Equal = std::equal_to<>>
Keyed<ValueOf<Keys>, ValueOf<In>> reduce_by_key(const Keys& keys, const In& input,
                                                const Operator& operation = {},
                                                const Equal& equal = {}) {
  require_same_size("reduce_by_key", keys.size(), input.size());
  if (keys.size() <= 0) return {};
  return detail::reduce_runs(keys, input, operation, equal);
}

/// For each run of keys, in order, its last key and its length.
template <Input Keys, class Equal = std::equal_to<>>
Keyed<ValueOf<Keys>, Id> run_length_encode(const Keys& keys, const Equal& equal = {}) {
  return reduce_by_key(keys, constant(keys.size(), Id{1}), std::plus<>{}, equal);
}

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(reduce_by_key.hpp))
#include SLUICE_BACK_END(reduce_by_key.hpp)
#else
#include <sluice/algorithms/generic/reduce_by_key.hpp>
#endif
