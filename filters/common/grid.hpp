#pragma once

// Parts of grids, as explicit cells.

#include <sluice/data/dataset.hpp>
#include <sluice/filters/common/lattice.hpp>
#include <sluice/filters/common/selection.hpp>

namespace sluice::SLUICE_DEVICE {

/// A bit field over a lattice that stores only some of its words, each in a slot. The rest are 0.
struct SparseBits {
  /// A bit per word of the lattice; the rank of a stored word is its slot.
  RankedBits stored;
  /// The word that each slot holds.
  Array<Id> words;
  /// The slots' bits.
  RankedBits bits;
};

/// The bits of a field that has every word of its lattice, and the reverse.
SparseBits as_sparse(const BitField& bits);
BitField as_dense(const SparseBits& bits, Id word_count);

/// The points of some cells.
SparseBits used_points(const Lattice& lattice, const SparseBits& cells);

/// The kept cells of a grid and the points that they use, with all fields.
Dataset extract_cells(const Dataset& grid, const SparseBits& kept);

/// The same with all of `points`, which include theirs, and as cells of that `type`. A quad or a
/// hexahedron may stand for a pixel or a voxel. `connectivity` is filled if it is given, as far as
/// the cells go.
Dataset extract_cells(const Dataset& grid, const SparseBits& kept, const SparseBits& points,
                      CellType type, const AnyArray& connectivity = {});

/// The grid's own type of cell, but a quad or a hexahedron for a pixel or a voxel.
CellType unaligned_cell_type(const Geometry& grid);

/// The cells of a grid that explicit cells were made from, in the same order. Their bits tell which
/// cells are neighbours far more quickly than their ids do.
struct GridPart {
  Lattice lattice;
  SparseBits cells;
};

/// Null unless these cells came from extract_cells.
std::shared_ptr<const GridPart> grid_part_of(const Cells& cells);

/// The kept points of any dataset, with their fields and no cells.
Dataset extract_cloud(const Dataset& dataset, const RankedBits& kept);

/// The kept points of any dataset as vertices, with their fields. The bits have the layout of
/// point_rows.
Dataset extract_points(const Dataset& dataset, const BitField& kept);

/// A lattice's rows for a grid, and one row for a mesh.
RowLayout point_rows(const Dataset& dataset);

/// A grid as a Mesh of all its cells. A mesh stays as it is.
Dataset as_mesh(const Dataset& dataset);

/// A grid of more than one point as a Mesh, with cells of a type as in extract_cells.
Dataset as_mesh(const Dataset& grid, CellType type);

}  // namespace sluice::SLUICE_DEVICE
