#pragma once

#include <sluice/algorithms/copy.hpp>
#include <sluice/algorithms/operators.hpp>

#include <limits>

namespace sluice {

template <class T>
struct MinMax {
  T min;
  T max;
};

}  // namespace sluice

namespace sluice::SLUICE_DEVICE {
namespace detail {
/// A back end's reduce, for an input of T that is not empty.
template <class In, class T, class Operator>
T reduce_values(const Kernel& kernel, const In& input, const T& initial, const Operator& operation);

template <class T>
inline constexpr MinMax<T> no_values =
    std::numeric_limits<T>::has_infinity
        ? MinMax<T>{std::numeric_limits<T>::infinity(),
                    static_cast<T>(-std::numeric_limits<T>::infinity())}
        : MinMax<T>{std::numeric_limits<T>::max(), std::numeric_limits<T>::lowest()};

template <class T>
struct RangeOfOne {
  SLUICE_FUNCTION MinMax<T> operator()(const T& value) const { return {value, value}; }
};

/// The same, but empty for NaN.
template <class T>
struct RangeOfNumber {
  MinMax<T> none = no_values<T>;

  SLUICE_FUNCTION MinMax<T> operator()(T value) const {
    if constexpr (std::is_integral_v<T>) {
      return {value, value};
    } else {
      return {value < none.min ? value : none.min, value > none.max ? value : none.max};
    }
  }
};

template <class Less>
struct JoinRanges {
  Less less;

  template <class T>
  SLUICE_FUNCTION MinMax<T> operator()(const MinMax<T>& left, const MinMax<T>& right) const {
    return {less(right.min, left.min) ? right.min : left.min,
            less(left.max, right.max) ? right.max : left.max};
  }
};

}  // namespace detail

/// Combines `initial`, once, with the values, each cast to T. The operator is associative and
/// commutative. A floating-point sum repeats on one device, but differs between devices: see
/// fixed_order_sum.
template <Input In, class T, class Operator = std::plus<>>
T reduce(const In& input, T initial, const Operator& operation = {},
         const Kernel& kernel = "reduce") {
  if (input.size() <= 0) return initial;
  return detail::reduce_values(kernel, converted<T>(input), initial, operation);
}

/// The same for `worklet(i)`, which is called exactly once for each i in [0, size).
template <class Worklet, class T, class Operator = std::plus<>>
T reduce(const Kernel& kernel, Id size, const Worklet& worklet, T initial,
         const Operator& operation = {}) {
  return reduce(generated(size, worklet), initial, operation, kernel);
}

/// The least and the greatest number, leaving out NaN. If there is none, min is greater than max.
template <Input In>
MinMax<ValueOf<In>> min_max(const In& input) {
  using T = ValueOf<In>;
  return reduce(transformed(input, detail::RangeOfNumber<T>{}), detail::no_values<T>,
                detail::JoinRanges<std::less<>>{}, "min-max");
}

/// The same under a strict weak order, with any one of equivalent values. Throws Error if the input
/// is empty.
template <Input In, class Less>
MinMax<ValueOf<In>> min_max(const In& input, const Less& less) {
  using T = ValueOf<In>;
  const T first = copy(sub_range(input, 0, 1)).value_at(0);
  return reduce(transformed(input, detail::RangeOfOne<T>{}), MinMax<T>{first, first},
                detail::JoinRanges<Less>{less}, "min-max");
}

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(reduce.hpp))
#include SLUICE_BACK_END(reduce.hpp)
#else
#include <sluice/algorithms/generic/reduce.hpp>
#endif
