#pragma once

#include <sluice/data/cell_shape.hpp>

#include <vector>

namespace sluice {

/// An edge of a cell, from a corner that reaches the isovalue to one that does not.
struct CrossedEdge {
  std::uint8_t high;
  std::uint8_t low;

  bool operator==(const CrossedEdge&) const = default;
};

/// The crossed edges in their order around one sheet of a 3D cell's contour.
using ContourLoop = std::vector<CrossedEdge>;

std::vector<ContourLoop> contour_loops(const CellShape& shape, unsigned high_corners);

/// The contour of one cell, in which bit c of `high_corners` says whether corner c reaches the
/// isovalue: three edges per triangle in a 3D cell, two per line in a 2D cell, and one in a line.
///
/// On every face, each run of high corners is cut off by a segment of its own. That depends on the
/// face alone, so two cells of any shapes agree on the face that they share. The segments join up
/// into loops, whose triangles face the low corners.
std::vector<CrossedEdge> contour_case(const CellShape& shape, unsigned high_corners);

}  // namespace sluice
