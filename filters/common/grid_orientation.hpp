#pragma once

#include <sluice/algorithms/hints.hpp>
#include <sluice/filters/common/grid_points.hpp>

namespace sluice {

/// Whether a cell of a 3D grid is inside out, by the sign of the Jacobian at its centre.
template <class Points>
SLUICE_OUT_OF_LINE bool is_mirrored(const Lattice& lattice, const Points& points, Id i, Id j,
                                    Id k) {
  const auto diagonal_from = [&](Id di, Id dj) SLUICE_INLINED {
    return points.position(lattice, {i + 1 - di, j + 1 - dj, k + 1}) -
           points.position(lattice, {i + di, j + dj, k});
  };
  const Vector a = diagonal_from(0, 0);
  const Vector b = diagonal_from(1, 0);
  const Vector c = diagonal_from(0, 1);
  const Vector d = diagonal_from(1, 1);
  return dot(a - d + (c - b), cross(a - d - (c - b), a + d + (c + b))) < 0;
}

}  // namespace sluice
