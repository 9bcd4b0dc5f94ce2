#pragma once

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/field.hpp>

namespace sluice::SLUICE_DEVICE {

/// Which points become one.
struct PointGroups {
  /// For each point, its survivor's rank among the survivors, as int32 or int64.
  AnyArray old_to_new;
  RankedBits survivors;
};

/// Groups the points that are in the same place.
PointGroups equal_points(const AnyArray& points, ValueType id_type);

/// Groups each point with the lowest survivor within `tolerance`, which is finite and above 0.
PointGroups near_points(const AnyArray& points, double tolerance, ValueType id_type);

/// Each group's mean of the floating-point fields, and its survivor's values of the others.
Fields group_means(const Fields& fields, const PointGroups& groups);

}  // namespace sluice::SLUICE_DEVICE
