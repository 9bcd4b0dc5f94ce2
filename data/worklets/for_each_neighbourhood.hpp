#pragma once

#include <sluice/algorithms/md_for_each.hpp>
#include <sluice/data/geometry.hpp>

namespace sluice {

/// A point of a grid, and the way to those around it.
struct Neighbourhood {
  /// The grid's points along each axis.
  MdIndex<3> size;
  /// The point's (i, j, k), counted from the grid's first point.
  MdIndex<3> index;
  Id point;

  /// Whether the grid has a point that many steps away.
  SLUICE_FUNCTION bool has(Id di, Id dj, Id dk) const {
    return steps_within(0, di) == di && steps_within(1, dj) == dj && steps_within(2, dk) == dk;
  }

  /// The id of the point that many steps away; past the grid's edge, of the nearest within it.
  SLUICE_FUNCTION Id at(Id di, Id dj, Id dk) const {
    return point + steps_within(0, di) +
           size[0] * (steps_within(1, dj) + size[1] * steps_within(2, dk));
  }

  /// As many of the steps along an axis as stay in the grid.
  SLUICE_FUNCTION Id steps_within(int axis, Id steps) const {
    return steps < 0 ? std::max(steps, -index[axis])
                     : std::min(steps, size[axis] - 1 - index[axis]);
  }
};

}  // namespace sluice

namespace sluice::SLUICE_DEVICE {

/// Calls `worklet(const Neighbourhood&)` for each point of a grid.
template <class Worklet>
void for_each_neighbourhood(const Kernel& kernel, const Extent& extent, const Worklet& worklet) {
  const MdIndex<3> size = extent.size;
  for_each_3d(kernel, size, [=] SLUICE_WORKLET(Id i, Id j, Id k, Id point) {
    worklet(Neighbourhood{size, {i, j, k}, point});
  });
}

}  // namespace sluice::SLUICE_DEVICE
