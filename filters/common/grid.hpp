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

/// The kept cells of a grid and the points that they use, with all fields.
Dataset extract_cells(const Dataset& grid, const SparseBits& kept);

/// The kept points of any dataset as vertices, with their fields. The bits have the layout of
/// point_rows.
Dataset extract_points(const Dataset& dataset, const BitField& kept);

/// A lattice's rows for a grid, and one row for a mesh.
RowLayout point_rows(const Dataset& dataset);

/// A grid as a Mesh of all its cells. A mesh stays as it is.
Dataset as_mesh(const Dataset& dataset);

}  // namespace sluice::SLUICE_DEVICE
