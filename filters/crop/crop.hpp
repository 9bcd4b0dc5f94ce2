#pragma once

#include <sluice/data/field_choice.hpp>

#include <array>
#include <optional>
#include <vector>

namespace sluice {

struct CropOptions {
  /// The first and last index of the points to keep along i, along j and along k. What lies outside
  /// the grid is ignored. By default all are kept.
  std::optional<std::array<Id, 6>> extent;
  /// Keeps every n-th point: one number for all axes, or one for each.
  std::vector<Id> stride{1};
  FieldNames carry;
};

/// Throws UsageError for options that are wrong whatever the data.
void check(const CropOptions& options);

/// A part of a grid, as a grid of the same kind whose points stay where they were. A cell that
/// spans several takes the data of the first.
Dataset crop(const Dataset& input, const CropOptions& options, const Device& device = cpu());

}  // namespace sluice
