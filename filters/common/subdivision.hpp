#pragma once

#include <sluice/data/cell_type.hpp>

#include <array>
#include <vector>

namespace sluice {

/// What decides how a cell is divided into linear ones.
struct CellLayout {
  CellType type;
  int size;
  /// Along each axis of a Lagrange cell, where the file gives them; else 0.
  std::array<int, 3> degrees;
  /// Which of a quadratic tetrahedron's three inner diagonals is drawn: see tetrahedron_diagonals.
  int diagonal;
};

/// The pairs of opposite mid-edge nodes.
inline constexpr std::array<std::array<int, 2>, 3> tetrahedron_diagonals{{{6, 8}, {4, 9}, {5, 7}}};

/// A cell as linear cells over its nodes.
struct Subdivision {
  struct Piece {
    CellType type;
    std::vector<int> nodes;
  };

  /// The centre of a face or of the body, in a cell that has no node there.
  struct AddedNode {
    /// Of each of the cell's own nodes.
    std::vector<double> weights;
    /// The corners of its face, by which the cell on the other side finds the same point.
    std::array<int, 4> corners;
  };

  std::vector<Piece> pieces;
  /// They are numbered on from the cell's own nodes.
  std::vector<AddedNode> added;
};

/// Whether `subdivide` can divide cells of this type.
bool has_subdivision(CellType type);

/// A linear cell or a polyhedron is its own only piece. A polygon's triangles depend on its shape,
/// so it gets the right number of them, and each cell has to choose their corners. Throws Error if
/// no cell of the type has that many points.
Subdivision subdivide(const CellLayout& layout);

}  // namespace sluice
