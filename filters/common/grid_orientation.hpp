#pragma once

#include <sluice/algorithms/hints.hpp>
#include <sluice/filters/common/grid_points.hpp>

namespace sluice {

/// Whether a cell of a 3D grid is inside out, by the sign of the Jacobian at its centre.
template <class Points>
SLUICE_OUT_OF_LINE bool is_mirrored(const Lattice& lattice, const Points& points, Id i,
                                    Id j, Id k) {
  std::array<Vector, 3> axes;
  for (int corner = 0; corner < 8; ++corner) {
    const Vector position =
        points.position(lattice, {i + (corner & 1), j + (corner >> 1 & 1), k + (corner >> 2)});
    for (int axis = 0; axis < 3; ++axis) {
      axes[axis] = (corner >> axis & 1) != 0 ? axes[axis] + position : axes[axis] - position;
    }
  }
  return dot(axes[0], cross(axes[1], axes[2])) < 0;
}

}  // namespace sluice
