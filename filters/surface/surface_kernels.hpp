#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/surface.hpp>

namespace sluice {

/// The dataset holds only the fields to carry, and the degrees of its cells.
inline constexpr DeviceFunction<Dataset(const Dataset&, const SurfaceOptions&)> surface_on{
    "surface"};

}  // namespace sluice
