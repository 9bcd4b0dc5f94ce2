#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/common/counted_values.hpp>

namespace sluice {

inline constexpr DeviceFunction<CountedValues(const Dataset&, const ChosenField&)>
    counted_values_on{"counted values"};

inline constexpr DeviceFunction<std::optional<ValueRange>(const CountedValues&)> finite_range_on{
    "finite range"};

}  // namespace sluice
