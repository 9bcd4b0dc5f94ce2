#pragma once

#include <sluice/data/field_choice.hpp>

#include <array>
#include <optional>
#include <vector>

namespace sluice {

struct SliceOptions {
  /// A point of the plane; by default the centre of the data's bounds.
  std::optional<std::array<double, 3>> origin;
  std::array<double, 3> normal{1, 0, 0};
  /// Instead of `origin`: that many parallel planes, spread evenly and strictly inside the data.
  std::optional<int> count;
  FieldNames carry;
  /// Instead of either: a point on each of several planes.
  std::vector<std::array<double, 3>> origins;
};

/// Throws UsageError for options that are wrong whatever the data.
void check(const SliceOptions& options);

/// The data on one or more planes: triangles from 3D cells, lines from 2D cells, and vertices from
/// lines. It is the contour of the distance from the plane.
Dataset slice(const Dataset& input, const SliceOptions& options, const Device& device = cpu());

}  // namespace sluice
