#pragma once

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/this_device.hpp>

#include <limits>

namespace sluice {

/// The least and the greatest of some finite values. A zero may have either sign.
template <class T>
struct Extremes {
  T min = std::numeric_limits<T>::max();
  T max = std::numeric_limits<T>::lowest();

  SLUICE_FUNCTION bool empty() const { return max < min; }

  /// Passes over NaN and infinities.
  SLUICE_FUNCTION void add(T value) {
    if constexpr (std::is_floating_point_v<T>) {
      // An infinity becomes NaN, which loses both comparisons.
      value += value * 0;
    }
    min = value < min ? value : min;
    max = value > max ? value : max;
  }

  SLUICE_FUNCTION void add(const Extremes& other) {
    min = other.min < min ? other.min : min;
    max = other.max > max ? other.max : max;
  }
};

namespace SLUICE_DEVICE {

/// The extremes of the finite values whose bit in `counted` is set, or of all if that is empty.
template <class T>
Extremes<T> finite_extremes(const Array<T>& values, const BitField& counted = {});

}  // namespace SLUICE_DEVICE
}  // namespace sluice

#if __has_include(SLUICE_BACK_END(finite_extremes.hpp))
#include SLUICE_BACK_END(finite_extremes.hpp)
#else
#include <sluice/algorithms/generic/finite_extremes.hpp>
#endif
