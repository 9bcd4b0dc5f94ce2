#pragma once

#include <sluice/filters/common/cell_lists.hpp>
#include <sluice/filters/common/faces.hpp>

namespace sluice::SLUICE_DEVICE {

/// Sides as cells whose points are bits of point_rows, and whose sources are the dataset's ids.
/// Faces look outward, whichever way their cell is turned. With a `dimension` of 3, a cell of fewer
/// dimensions stands for itself.
MadeCells side_cells(const Dataset& dataset, int dimension, const Sides& sides, bool with_sources);

}  // namespace sluice::SLUICE_DEVICE
