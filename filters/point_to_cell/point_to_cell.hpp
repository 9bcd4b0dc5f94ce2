#pragma once

#include <sluice/data/field_choice.hpp>

namespace sluice {

struct PointToCellOptions {
  /// Keeps the point fields beside their means.
  bool pass_point_data = false;
  FieldNames carry;
};

/// Turns point fields into floating-point cell fields: the mean over each cell's points. Strings,
/// ghost flags and global ids stay on the points.
Dataset point_to_cell(const Dataset& input, const PointToCellOptions& options = {},
                      const Device& device = cpu());

}  // namespace sluice
