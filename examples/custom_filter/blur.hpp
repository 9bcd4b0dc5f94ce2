#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/data/dataset.hpp>

/// Adds the cell field "mean", the mean of a scalar point field over each cell's points, and the
/// point field "blurred", the mean of that over each point's cells.
sluice::Dataset blur(const sluice::Dataset& input, const std::string& field,
                     const sluice::Device& device);

inline constexpr sluice::DeviceFunction<sluice::Dataset(sluice::Dataset, const sluice::Field&)>
    add_means_on{"blur: add means"};
