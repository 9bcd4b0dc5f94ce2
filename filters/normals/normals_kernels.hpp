#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/normals/normals.hpp>

namespace sluice {

/// For a Mesh that is a surface.
inline constexpr DeviceFunction<Dataset(const Dataset&, const NormalsOptions&)> normals_on{
    "normals"};

}  // namespace sluice
