#pragma once

#include <sluice/data/field_choice.hpp>

#include <array>
#include <optional>
#include <string>

namespace sluice {

/// One of three cuts: by a field, by a plane or by a box. With none, a plane across x.
struct ClipOptions {
  /// A point field. If only `value` is given, the active scalars, or the only field.
  std::string field;
  Component component;
  /// Keeps where the field is at least this; by default the middle of its range.
  std::optional<Number> value;

  /// A point of the plane; by default the centre of the data's bounds.
  std::optional<std::array<double, 3>> origin;
  /// Keeps the side that this points to.
  std::optional<std::array<double, 3>> normal;

  /// Keeps what is inside: the least and greatest x, then y, then z.
  std::optional<std::array<double, 6>> box;

  /// Keeps the rest instead.
  bool invert = false;
  FieldNames carry;
};

/// Throws UsageError for options that are wrong whatever the data.
void check(const ClipOptions& options);

bool clips_by_field(const ClipOptions& options);

/// The cells on one side of a cut, and then the pieces of those that it crosses. Neighbours share
/// their points and faces as before. Curved cells, polygons and strips become linear cells first.
Dataset clip(const Dataset& input, const ClipOptions& options, const Device& device = cpu());

}  // namespace sluice
