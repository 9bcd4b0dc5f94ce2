#pragma once

#include <sluice/data/field_choice.hpp>

namespace sluice {

struct MergePointsOptions {
  /// The Euclidean distance, inclusive, within which a point joins a survivor.
  double tolerance = 0;
  /// Whether the tolerance is a fraction of the bounding box's diagonal.
  bool relative = false;
  /// Gives each survivor its group's mean position and floating-point data, instead of its own.
  bool average = false;
  /// Adds the global field `merge_map`: each old point's new id, or -1 if it was dropped.
  bool map = false;
  FieldNames carry;
};

/// Throws UsageError for options that are wrong whatever the data.
void check(const MergePointsOptions& options);

/// In order of id, each point joins the lowest-numbered survivor within the tolerance, or else
/// survives. Points that no cell uses are dropped first, unless there are no cells at all.
Dataset merge_points(const Dataset& input, const MergePointsOptions& options,
                     const Device& device = cpu());

}  // namespace sluice
