#pragma once

#include <sluice/filters/common/field_range.hpp>

#include <algorithm>

namespace sluice {

/// As finite_range, and for `all` and `any` over every component.
inline std::optional<ValueRange> range_of_components(const Dataset& dataset, ChosenField chosen,
                                                     const Device& device) {
  const bool takes_each = chosen.component.kind == Component::Kind::all ||
                          chosen.component.kind == Component::Kind::any;
  std::optional<ValueRange> joint;
  for (int i = 0; i < (takes_each ? chosen.field.components : 1); ++i) {
    if (takes_each) chosen.component = Component::at(i);
    if (const auto range = finite_range(dataset, chosen, device)) {
      const ValueRange before = joint.value_or(*range);
      joint = {std::min(before.min, range->min), std::max(before.max, range->max)};
    }
  }
  return joint;
}

}  // namespace sluice
