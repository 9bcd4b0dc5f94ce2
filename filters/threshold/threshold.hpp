#pragma once

#include <sluice/data/field_choice.hpp>
#include <sluice/filters/common/index_use.hpp>

#include <optional>
#include <string>

namespace sluice {

/// What a threshold on a point field keeps.
enum class Keep : std::uint8_t {
  /// Cells whose points all pass; of a cloud with no cells, the points.
  all,
  /// Cells with a point that passes.
  any,
  /// Cells whose values span some part of the range.
  span,
  /// The passing points themselves, as vertices.
  points
};

struct ThresholdOptions {
  /// Empty for the active scalars, or the only field.
  std::string field;
  Component component;
  /// The bounds are inclusive, and a missing one is infinite. NaN is in no range.
  std::optional<Number> min;
  std::optional<Number> max;
  Keep keep = Keep::all;
  /// Keeps the others instead; hidden cells stay out.
  bool invert = false;
  FieldNames carry;
  IndexUse index = IndexUse::automatic;
};

/// Throws UsageError for options that are wrong whatever the data.
void check(const ThresholdOptions& options);

/// The cells whose values lie in a range, with the points that they use. Both keep their order.
Dataset threshold(const Dataset& input, const ThresholdOptions& options,
                  const Device& device = cpu());

}  // namespace sluice
