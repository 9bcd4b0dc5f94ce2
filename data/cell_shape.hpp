#pragma once

#include <sluice/data/cell_type.hpp>

#include <array>
#include <vector>

namespace sluice {

/// A linear cell with a fixed number of corners.
struct CellShape {
  /// Where the corners of a regular cell of this type lie.
  std::vector<std::array<double, 3>> corners;
  /// Each face's corners, anticlockwise as seen from outside that regular cell. A 2D cell is its
  /// own only face, and a line has none.
  std::vector<std::vector<int>> faces;
};

/// Null for a type that is curved, or whose number of points varies.
const CellShape* shape_of(CellType type);

}  // namespace sluice
