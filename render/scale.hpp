#pragma once

#include <cmath>
#include <string>
#include <vector>

namespace sluice::render {

struct Tick {
  double value;
  std::string label;
};

/// Lays values out from 0 at `low` to 1 at `high`, on a colour bar, a slider or a plot's axis.
struct Scale {
  double low = 0;
  double high = 1;
  bool is_logarithmic = false;

  /// NaN stays NaN. What has no logarithm lies below 0.
  double fraction_of(double value) const {
    if (!(low < high)) return std::isnan(value) ? value : 0.5;
    // Halves, since the difference of two doubles can overflow.
    if (!is_logarithmic) return (value / 2 - low / 2) / (high / 2 - low / 2);
    return value <= 0 ? -1 : (std::log(value) - std::log(low)) / (std::log(high) - std::log(low));
  }

  /// The value at that fraction of a linear scale, without the digits that no pointer can tell
  /// apart. The ends are exact.
  double value_at(double fraction) const;

  /// At round values, and about that many.
  std::vector<Tick> ticks(int count) const;

  /// The value with the digits that matter on this scale.
  std::string label(double value) const;

  bool operator==(const Scale&) const = default;
};

/// The nearest number with no digit finer than a thousandth of `span`.
double tidied(double value, double span);

}  // namespace sluice::render
