#pragma once

#include <sluice/data/blocks.hpp>

#include <array>
#include <vector>

namespace sluice::io {

/// Where the images of a refined grid lie.
struct AmrLayout {
  std::array<double, 3> origin{};
  /// For each level and image, its first and last cell along each axis, counted from the origin.
  std::vector<std::vector<std::array<int, 6>>> boxes;
};

/// Flags the cells that the next level covers. `levels` has a child for each level, and that a
/// child for each box.
void flag_refined_cells(Block& levels, const AmrLayout& layout);

}  // namespace sluice::io
