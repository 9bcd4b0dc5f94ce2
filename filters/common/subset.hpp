#pragma once

// Parts of explicit meshes.

#include <sluice/data/dataset.hpp>
#include <sluice/filters/common/selection.hpp>

namespace sluice::SLUICE_DEVICE {

/// How many of a cell's points must be marked.
enum class Marked : std::uint8_t { all, any, some_but_not_all };

/// A bit per cell, from a bit per point. `candidates` has a bit for each run of 64 cells, and
/// unless it is empty the other runs get 0.
BitField cells_with(Marked wanted, const Cells& cells, const BitField& marked_points,
                    const BitField& candidates = {});

struct MarkedCells {
  BitField all;
  BitField any;
};

/// Both at once, in one pass over the cells.
MarkedCells marked_cells(const Cells& cells, const BitField& marked_points);

/// The ids of the cells_with, in a time that grows with the candidates alone.
Array<Id> list_cells_with(Marked wanted, const Cells& cells, const BitField& marked_points,
                          const BitField& candidates);

/// The points that some cell uses, or some kept cell.
RankedBits used_points(const Cells& cells, Id point_count);
RankedBits used_points(const Cells& cells, Id point_count, const RankedBits& kept);

/// The kept cells, in their order. If `used` is given, each point id becomes its rank there.
Cells compact(const Cells& cells, const RankedBits& kept, const RankedBits* used = nullptr);

/// Ids as int32 or int64, which has to hold them.
AnyArray ids_as(ValueType type, const AnyArray& ids);

/// The same cells with each point id replaced by its entry in `old_to_new`, of int32 or int64.
Cells renumbered(const Cells& cells, const AnyArray& old_to_new);

/// The kept cells of a mesh and the points that they use, with all fields.
Dataset extract_cells(const Dataset& mesh, const RankedBits& kept);

/// The same with all of `points`, which include theirs.
Dataset extract_cells(const Dataset& mesh, const RankedBits& kept, const RankedBits& points);

/// A vertex at each of that many points.
Cells vertex_cells(Id point_count);

}  // namespace sluice::SLUICE_DEVICE
