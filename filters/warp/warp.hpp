#pragma once

#include <sluice/data/field_choice.hpp>

#include <array>
#include <optional>
#include <string>

namespace sluice {

/// With neither field named, the active vectors move the points, or else the only vectors, or else
/// the default field.
struct WarpOptions {
  /// A point field of two or three components.
  std::string vectors;
  /// A point field of one component, which says how far each point moves along its normal.
  std::string scalars;
  double factor = 1;
  /// For scalars: one direction for all points. By default the points' own normals, or else z.
  std::optional<std::array<double, 3>> normal;
  FieldNames carry;
};

/// Throws UsageError for options that are wrong whatever the data.
void check(const WarpOptions& options);

/// Moves each point by a field. A grid becomes curvilinear. The active normals are dropped, since
/// they no longer fit.
Dataset warp(const Dataset& input, const WarpOptions& options, const Device& device = cpu());

}  // namespace sluice
