#pragma once

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/cells.hpp>

#include <optional>

namespace sluice::SLUICE_DEVICE {

struct CollapsedCells {
  Cells cells;
  /// The old cells that are left; no value if all are.
  std::optional<RankedBits> kept;
};

/// A surface's cells with each point id replaced by its entry in `old_to_new`. A polygon loses its
/// repeated points, and a line those that repeat the one before. A cell with repeats is dropped
/// if it has fewer than three different points, or as a line fewer than two.
CollapsedCells collapse(const Cells& cells, const AnyArray& old_to_new);

}  // namespace sluice::SLUICE_DEVICE
