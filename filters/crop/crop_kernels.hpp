#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/crop.hpp>

namespace sluice {

/// Some of the items along one axis of a grid.
struct Stretch {
  /// How many the axis has.
  Id length = 1;
  Id first = 0;
  Id stride = 1;
  Id count = 1;
};

using Window = std::array<Stretch, 3>;

/// The tuples, of that many components, that lie in the window.
inline constexpr DeviceFunction<AnyArray(const AnyArray&, int, const Window&)> crop_on{"crop"};

}  // namespace sluice
