#pragma once

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/filters/common/field_range.hpp>

namespace sluice {

/// The numbers that a statistic of a field is taken over.
struct CountedValues {
  /// One per point, cell or row.
  AnyArray values;
  /// Which of them count; empty if all do.
  BitField counted;
};

/// Duplicate and hidden points and cells do not count.
CountedValues counted_values(const Dataset& dataset, const ChosenField& chosen,
                             const Device& device);

/// No value if none that counts is finite.
std::optional<ValueRange> finite_range(const CountedValues& values, const Device& device);

}  // namespace sluice
