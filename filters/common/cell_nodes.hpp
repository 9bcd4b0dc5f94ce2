#pragma once

// Where the nodes of curved cells lie.

#include <sluice/filters/common/node_lattice.hpp>
#include <sluice/filters/common/subdivision.hpp>

#include <optional>

namespace sluice {

struct NodeLattice {
  /// The Lagrange type of the same shape.
  CellType form;
  /// The cell's own nodes, and then the centres that it lacks.
  std::vector<LatticeNode> nodes;
};

/// No value for a cell that is linear, or has centred_faces. Throws Error if no cell of the type
/// has that many points.
std::optional<NodeLattice> lattice_of(const CellLayout& layout);

/// The node at a face's centre, and then the ring of its corners and mid-edge nodes.
using CentredFace = std::vector<int>;

/// Empty unless the cell has a node at the centre of each face, triangles included. In a 3D cell
/// the last node is then the body's centre.
std::vector<CentredFace> centred_faces(const CellLayout& layout);

}  // namespace sluice
