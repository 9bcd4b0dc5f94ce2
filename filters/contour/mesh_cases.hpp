#pragma once

#include <sluice/algorithms/array.hpp>
#include <sluice/filters/contour/cases.hpp>

#include <bitset>

namespace sluice {

/// A bit for each CellType.
using CellTypeSet = std::bitset<256>;

/// The contour cases and faces of some cell shapes, in flat arrays for worklets.
struct MeshCases {
  struct Shape {
    /// 0 for a type that gives no contour.
    int dimension;
    int first_case;
    /// Where its faces are in `faces`: each as a size and that many corners, and a 0 at the end.
    int first_face;
  };

  struct View {
    /// By CellType.
    const Shape* shapes;
    /// Case c has the edges from first_edge[c] to first_edge[c + 1].
    const int* first_edge;
    const CrossedEdge* edges;
    const std::uint8_t* faces;

    SLUICE_FUNCTION const Shape& shape(CellType type) const {
      return shapes[static_cast<int>(type)];
    }
  };

  Array<Shape> shapes;
  Array<int> first_edge;
  Array<CrossedEdge> edges;
  Array<std::uint8_t> faces;

  View read(const Device& device) const {
    return {shapes.read(device), first_edge.read(device), edges.read(device), faces.read(device)};
  }
};

/// Made once for each set of types, since the larger prisms have thousands of cases.
const MeshCases& mesh_cases(const CellTypeSet& types);

}  // namespace sluice
