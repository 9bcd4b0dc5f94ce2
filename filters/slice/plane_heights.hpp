#pragma once

#include <sluice/filters/contour/level_set.hpp>
#include <sluice/filters/slice/plane.hpp>

namespace sluice::SLUICE_DEVICE {

/// The points on each side of a plane, in the layout of point_rows. No height is stored.
Level sides_of_plane(const Dataset& dataset, const Plane& plane);

/// The height of each of a mesh's points.
AnyArray heights_above(const Plane& plane, const Dataset& mesh);

}  // namespace sluice::SLUICE_DEVICE
