#pragma once

// Operators for reductions and scans. Those of <functional>, such as std::plus<> and std::less<>,
// work on every device too.

#include <sluice/algorithms/types.hpp>

#include <functional>

namespace sluice {

struct Minimum {
  template <class T>
  SLUICE_FUNCTION T operator()(const T& left, const T& right) const {
    return right < left ? right : left;
  }
};

struct Maximum {
  template <class T>
  SLUICE_FUNCTION T operator()(const T& left, const T& right) const {
    return left < right ? right : left;
  }
};

template <class T, class Operator>
inline constexpr bool is_sum_of_numbers =
    std::is_same_v<Operator, std::plus<>> && std::is_arithmetic_v<T>;

/// An operator with its result cast to T, since C++ widens what it does with narrow integers.
template <class T, class Operator>
struct Returning {
  Operator operation;

  SLUICE_FUNCTION T operator()(const T& left, const T& right) const {
    return static_cast<T>(operation(left, right));
  }
};

}  // namespace sluice
