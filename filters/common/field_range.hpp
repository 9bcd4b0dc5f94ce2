#pragma once

#include <sluice/data/field_choice.hpp>

#include <optional>

namespace sluice {

struct ValueRange {
  Number min;
  Number max;
};

/// The range of a field's finite values, without those of duplicate and hidden points and cells.
/// No value if none is left.
std::optional<ValueRange> finite_range(const Dataset& dataset, const ChosenField& chosen,
                                       const Device& device = cpu());

}  // namespace sluice
