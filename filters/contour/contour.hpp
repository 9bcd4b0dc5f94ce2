#pragma once

#include <sluice/data/field_choice.hpp>
#include <sluice/filters/common/index_use.hpp>

#include <optional>
#include <string>
#include <vector>

namespace sluice {

struct ContourOptions {
  /// A point field. Empty for the active scalars, or the only field.
  std::string field;
  Component component;
  /// The isovalues, whose surfaces come out in this order.
  std::vector<Number> values;
  /// Instead of `values`: that many, spread evenly and strictly inside the field's range. With
  /// neither, the middle of the range.
  std::optional<int> count;
  /// Adds the point field `Normals`, of unit vectors that point toward lower values.
  bool normals = false;
  /// Closes the contour along the data's boundary, around the values that reach the isovalue.
  bool caps = false;
  FieldNames carry;
  IndexUse index = IndexUse::automatic;
};

/// Throws UsageError for options that are wrong whatever the data.
void check(const ContourOptions& options);

/// The isovalues that `count` stands for, in a field whose finite values go from `min` to `max`.
std::vector<Number> spread_values(int count, Number min, Number max);

/// The level sets of a field as an indexed surface, with one point per crossed edge: triangles that
/// face toward lower values from 3D cells, lines from 2D cells, and vertices from lines.
Dataset contour(const Dataset& input, const ContourOptions& options, const Device& device = cpu());

}  // namespace sluice
