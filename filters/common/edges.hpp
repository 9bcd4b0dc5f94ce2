#pragma once

// Which 2D cells meet at each edge.

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/geometry.hpp>

namespace sluice {

/// The sides of a mesh's 2D cells, cell after cell. A polygon's side n runs from its corner n to
/// the next, a strip has those of its triangles, and a curved cell's go from corner to corner.
template <class Index>
struct Edges {
  struct Side {
    Index from;
    Index to;
    Index cell;

    /// It has no length, or its triangle has no area. Such a side lies on no edge.
    SLUICE_FUNCTION bool is_collapsed() const { return from == to; }
  };

  /// What `mate` gives for the only side on its edge, and for one that is collapsed or is one of
  /// three or more.
  static constexpr Index open = -1;
  static constexpr Index irregular = -2;

  struct View {
    Offsets::View first_side;
    const Side* sides;
    const Index* lowest;
    const Index* second;

    /// The one other side on the same edge.
    SLUICE_FUNCTION Index mate(Id side) const {
      const Index first = lowest[side];
      const Index other = second[first];
      return other < 0 || first == side ? other : first;
    }
  };

  /// Where each cell's sides begin.
  Offsets first_side;
  Array<Side> sides;
  /// The lowest side on each side's edge.
  Array<Index> lowest;
  /// The mate of each of those lowest sides.
  Array<Index> second;

  View read(const Device& device) const {
    return {first_side.read(device), sides.read(device), lowest.read(device), second.read(device)};
  }
};

/// The Index for a mesh's Edges.
inline ValueType edge_index_type(const Mesh& mesh) {
  return index_type_for(
      std::max({mesh.points.size() / 3, 2 * mesh.cells.count, 3 * mesh.cells.connectivity.size()}));
}

namespace SLUICE_DEVICE {

/// `groups` is empty, or has a number for each cell that fits an Index. Cells of different groups
/// share no edge.
template <class Index>
Edges<Index> find_edges(const Mesh& mesh, const Array<Id>& groups = {});

/// Sorts the cells into shells, across the edges that have just two sides. Each cell gets twice the
/// lowest cell of its shell, plus 1 if it has to be turned over to face the same way as that one.
/// No cell of a one-sided shell, such as a Möbius strip, is turned.
template <class Index>
Array<Index> orient_shells(const Edges<Index>& edges);

/// The cells that orient_shells would turn over.
template <class Index>
BitField turned_in(const Array<Index>& shells);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
