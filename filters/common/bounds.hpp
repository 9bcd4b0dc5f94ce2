#pragma once

#include <sluice/algorithms/interval.hpp>

#include <cmath>
#include <limits>

namespace sluice {

/// An inclusive range as the user gave it, for a field of any type.
struct Bounds {
  Number low = -std::numeric_limits<Number>::infinity();
  Number high = std::numeric_limits<Number>::infinity();
  /// Whether infinite values are left out whatever the bounds.
  bool finite_only = false;

  /// The values of type T that pass. Bounds are rounded to a floating-point type, as NumPy does, so
  /// that -999.9 matches a float32 that was stored as -999.9. Integers are compared exactly.
  template <class T>
  Interval<T> as() const {
    constexpr T lowest = std::numeric_limits<T>::lowest();
    constexpr T highest = std::numeric_limits<T>::max();
    if constexpr (std::is_floating_point_v<T>) {
      const Interval<T> rounded{static_cast<T>(low), static_cast<T>(high)};
      if (!finite_only) return rounded;
      return {std::max(rounded.low, lowest), std::min(rounded.high, highest)};
    } else {
      const Number first = std::max<Number>(std::ceil(low), lowest);
      const Number last = std::min<Number>(std::floor(high), highest);
      if (first > last) return {highest, lowest};
      return {static_cast<T>(first), static_cast<T>(last)};
    }
  }
};

}  // namespace sluice
