#pragma once

// Primitives that keep some values, in their order, in a new array.

#include <sluice/algorithms/copy.hpp>
#include <sluice/algorithms/operators.hpp>

namespace sluice::SLUICE_DEVICE {

/// The values for which `predicate(value)` holds.
template <class In, class Predicate>
Array<ValueOf<In>> copy_if(const In& input, const Predicate& predicate);

/// The values for whose flag `predicate(flag)` holds: by default, where it is not 0. Throws Error
/// if the sizes differ.
template <class In, class Flags, class Predicate = ConvertTo<bool>>
Array<ValueOf<In>> copy_flagged(const In& input, const Flags& flags,
                                const Predicate& predicate = {});

/// The first value of each run, where a run goes on while `equal(previous, next)`.
template <class In, class Equal = std::equal_to<>>
Array<ValueOf<In>> unique(const In& input, const Equal& equal = {});

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(select.hpp))
#include SLUICE_BACK_END(select.hpp)
#else
#include <sluice/algorithms/generic/select.hpp>
#endif
