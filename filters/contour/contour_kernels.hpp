#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/contour.hpp>

namespace sluice {

/// As choose_field, but throws Error, which names `filter`, unless that gives one number per point.
ChosenField choose_point_values(const Dataset& dataset, const std::string& field,
                                Component component, std::string_view filter);

/// The dataset holds only the fields to carry, which need not include the chosen one. The options
/// list at least one value.
inline constexpr DeviceFunction<Dataset(const Dataset&, const ChosenField&, const ContourOptions&)>
    contour_on{"contour"};

}  // namespace sluice
