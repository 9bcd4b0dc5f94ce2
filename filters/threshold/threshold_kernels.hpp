#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/threshold.hpp>

namespace sluice {

/// The dataset holds only the fields to carry, which need not include the chosen one.
inline constexpr DeviceFunction<Dataset(const Dataset&, const ChosenField&,
                                        const ThresholdOptions&)>
    threshold_on{"threshold"};

}  // namespace sluice
