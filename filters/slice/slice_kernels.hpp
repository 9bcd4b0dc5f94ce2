#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/slice.hpp>
#include <sluice/filters/slice/plane.hpp>

namespace sluice {

/// The same planes as `origins`, for data of that reach along the well_scaled normal.
SliceOptions settled(SliceOptions options, const Reach& reach);

/// The contours of dot(gradient, position) at some levels. The dataset holds only the fields to
/// carry.
inline constexpr DeviceFunction<Dataset(const Dataset&, const Vector&, const std::vector<double>&)>
    slice_on{"slice"};

}  // namespace sluice
