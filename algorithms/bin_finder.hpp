#pragma once

#include <sluice/algorithms/types.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <type_traits>

namespace sluice {

/// Finds a value's bin exactly, and nearly always by a multiplication alone.
///
/// Bin b holds the values from firsts[b] up to firsts[b + 1], which may be the same. The first bin
/// has no lower end and the last no upper end; NaN gets the number after the last.
///
/// `position` is a straight line in rounded arithmetic. However it rounds, it never falls as the
/// value rises, so trying it on each bin's first and last value tells how wrong it can ever be.
template <class T>
class BinFinder {
 public:
  using Real = std::conditional_t<sizeof(T) == 8, double, float>;

  /// float32 counts this far without gaps.
  static constexpr Id most_bins = Id{1} << 24;

  /// `firsts` ascends, and only its first may be -infinity. `bins_per_unit` affects only the speed.
  BinFinder(std::span<const T> firsts, double bins_per_unit);

  SLUICE_FUNCTION int nan_bin() const { return bins_; }

  /// Its whole part is never below the value's bin.
  SLUICE_FUNCTION Real position(T value) const {
    const Real line = scaled(value) + bias_;
    const Real above_floor = line > Real{0.5} ? line : Real{0.5};
    return above_floor < ceiling_ ? above_floor : ceiling_;
  }

  /// Whether the whole part of the value's position may be something other than its bin.
  SLUICE_FUNCTION bool is_doubtful(T value, Real position) const {
    const Real fraction = position - static_cast<Real>(static_cast<int>(position));
    return (static_cast<int>(fraction <= margin_) | static_cast<int>(is_nan(value))) != 0;
  }

  /// The value's bin, from the whole part of its position.
  SLUICE_FUNCTION int settle(T value, int guess, const T* firsts) const {
    if (is_nan(value)) return bins_;
    if (margin_ < 1) return guess - static_cast<int>(value < firsts[guess]);
    for (int least = std::max(guess - static_cast<int>(margin_) - 1, 0); least < guess;) {
      const int middle = (least + guess + 1) / 2;
      if (value < firsts[middle]) {
        guess = middle - 1;
      } else {
        least = middle;
      }
    }
    return guess;
  }

  SLUICE_FUNCTION int operator()(T value, const T* firsts) const {
    const Real place = position(value);
    const auto guess = static_cast<int>(place);
    return is_doubtful(value, place) ? settle(value, guess, firsts) : guess;
  }

 private:
  SLUICE_FUNCTION static bool is_nan(T value) {
    if constexpr (std::is_floating_point_v<T>) return std::isnan(value);
    return false;
  }

  static T before(T value) {
    if constexpr (std::is_floating_point_v<T>) {
      return std::nextafter(value, -std::numeric_limits<T>::infinity());
    } else {
      return value > std::numeric_limits<T>::lowest() ? value - 1 : value;
    }
  }

  SLUICE_FUNCTION Real scaled(T value) const {
    if constexpr (std::is_floating_point_v<T>) {
      return (value - origin_) * scale_;
    } else if constexpr (sizeof(T) < 4) {
      return static_cast<Real>(value - origin_) * scale_;
    } else {
      using Unsigned = std::make_unsigned_t<T>;
      const auto from_origin = static_cast<Unsigned>(value > origin_ ? value : origin_);
      return static_cast<Real>(from_origin - static_cast<Unsigned>(origin_)) * scale_;
    }
  }

  int bins_;
  T origin_{};
  Real scale_;
  Real bias_ = 0;
  Real ceiling_;
  /// The furthest that a position lies past the end of its value's bin.
  Real margin_ = -1;
};

template <class T>
BinFinder<T>::BinFinder(std::span<const T> firsts, double bins_per_unit)
    : bins_(static_cast<int>(firsts.size())),
      scale_(static_cast<Real>(std::clamp<double>(bins_per_unit, std::numeric_limits<Real>::min(),
                                                  std::numeric_limits<Real>::max()))),
      ceiling_(std::nextafter(static_cast<Real>(bins_), Real{0})) {
  if (bins_ == 1) return;
  // Wide integers are measured from the origin without a sign, so it must lie in the first bin.
  origin_ = std::is_integral_v<T> ? before(firsts[1])
                                  : std::min(firsts[1], std::numeric_limits<T>::max());
  const auto holds_values = [&](int bin) {
    return bin + 1 == bins_ || firsts[bin] < firsts[bin + 1];
  };

  Real lag = std::numeric_limits<Real>::lowest();
  for (int bin = 1; bin < bins_; ++bin) {
    if (holds_values(bin)) lag = std::max(lag, static_cast<Real>(bin) - scaled(firsts[bin]));
  }
  // The subtraction may have rounded down.
  bias_ = std::nextafter(lag, std::numeric_limits<Real>::max());

  for (int bin = 0; bin + 1 < bins_; ++bin) {
    if (!holds_values(bin)) continue;
    margin_ = std::max(margin_, position(before(firsts[bin + 1])) - static_cast<Real>(bin + 1));
  }
}

}  // namespace sluice
