#pragma once

// A bit for each cell of any dataset: in a mesh by its id, and in a grid, which has more than one
// point, at the place of its first point in the Lattice.

#include <sluice/filters/common/grid.hpp>
#include <sluice/filters/common/subset.hpp>

namespace sluice::SLUICE_DEVICE {

/// `marked_points` has the layout of point_rows.
BitField cells_with(Marked wanted, const Dataset& dataset, const BitField& marked_points);
MarkedCells marked_cells(const Dataset& dataset, const BitField& marked_points);

/// The cells that vtkGhostType does not hide.
BitField visible_cells(const Dataset& dataset);

/// Empty if the cells have no flags.
BitField duplicate_cells(const Dataset& dataset);

/// The visible cells whose points are all in `high` or in `low`.
BitField cells_with_values(const Dataset& dataset, const BitField& high, const BitField& low);

/// A part of a dataset as a mesh, and the bit of each of its points in the whole's point_rows.
struct Part {
  Dataset mesh;
  Array<Id> places;
};

Part extract_part(const Dataset& dataset, const BitField& cells);

/// The ids of the points, or of the cells, that have these bits.
Array<Id> point_ids_at(const Dataset& dataset, const Array<Id>& places);
Array<Id> cell_ids_at(const Dataset& dataset, const Array<Id>& places);

}  // namespace sluice::SLUICE_DEVICE
