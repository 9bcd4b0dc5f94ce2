#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/clip.hpp>
#include <sluice/filters/slice/plane.hpp>

namespace sluice {

/// What is at least `value` in a field, or else above all of some planes.
struct ClipRegion {
  std::optional<ChosenField> field;
  Number value = 0;
  std::vector<Plane> planes;
  bool is_inverted = false;
};

/// The dataset holds only the fields to carry, which need not include the chosen one.
inline constexpr DeviceFunction<Dataset(const Dataset&, const ClipRegion&)> clip_on{"clip"};

}  // namespace sluice
