#pragma once

#include <sluice/algorithms/array.hpp>
#include <sluice/filters/common/cell_types.hpp>
#include <sluice/filters/contour/cases.hpp>

namespace sluice {

/// The contour cases of some cell shapes, in flat arrays for worklets.
struct MeshCases {
  struct Shape {
    /// 0 for a type that gives no contour.
    int dimension;
    int first_case;
  };

  struct View {
    /// By CellType.
    const Shape* shapes;
    /// Case c has the edges from first_edge[c] to first_edge[c + 1].
    const int* first_edge;
    const CrossedEdge* edges;

    SLUICE_FUNCTION const Shape& shape(CellType type) const {
      return shapes[static_cast<int>(type)];
    }
  };

  Array<Shape> shapes;
  Array<int> first_edge;
  Array<CrossedEdge> edges;

  View read(const Device& device) const {
    return {shapes.read(device), first_edge.read(device), edges.read(device)};
  }
};

/// Made once for each set of types, since the larger prisms have thousands of cases.
const MeshCases& mesh_cases(const CellTypeSet& types);

}  // namespace sluice
