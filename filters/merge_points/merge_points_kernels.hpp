#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/merge_points.hpp>

namespace sluice {

/// The last argument is the type of ids to work with: int64, or int32 if that counts the points.
inline constexpr DeviceFunction<Dataset(const Dataset&, const MergePointsOptions&, ValueType)>
    merge_points_on{"merge points"};

}  // namespace sluice
