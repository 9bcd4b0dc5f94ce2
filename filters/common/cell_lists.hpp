#pragma once

// Whole lists of explicit cells: their types, and putting them together and in order.

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/dataset.hpp>
#include <sluice/filters/common/cell_types.hpp>

namespace sluice {

/// New cells, and the cell that each was made from, if that was asked for.
struct MadeCells {
  Cells cells;
  Array<Id> sources;
};

namespace SLUICE_DEVICE {

CellTypeSet cell_types_of(const Cells& cells);

/// Without offsets and types, if all cells have one type of a fixed size.
Cells simplest_form(const Cells& cells);

/// The same cells with each point id replaced by its rank in `used`.
Cells with_ranks(const Cells& cells, const RankedBits& used);

/// The cells of one list and then those of another, over ids below `point_count`. If the first
/// list's connectivity is a `room_for_both`, that is filled in place.
Cells concatenate(const Cells& first, const Cells& second, Id point_count);

/// Connectivity for `size` ids and then those of `second`.
AnyArray room_for_both(Id size, const Cells& second, Id point_count);

/// A mesh of vertices, lines, polygons and strips as a surface, which has them in that order.
Dataset in_surface_order(const Dataset& mesh);

/// Turns quads, polygons and strips into triangles, and keeps the other cells.
MadeCells triangulate(const Mesh& mesh, bool with_sources);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
