#pragma once

#include <sluice/filters/contour/heights.hpp>
#include <sluice/filters/contour/level_set.hpp>

namespace sluice {

/// A point of a mesh's contour: the ids of its edge's ends, the high one first. Where that one ties
/// with the isovalue it stands for both, so all crossings at one sample are one point.
template <class Index>
using CrossingKey = std::array<Index, 2>;

/// A contour's vertices, lines or triangles, whose points are not numbered yet.
template <class Index>
struct KeyedPrimitives {
  /// The corners of primitive after primitive.
  Array<CrossingKey<Index>> corners;
  Array<Id> source_cells;
};

namespace SLUICE_DEVICE {

/// The vertices, lines and triangles, in the order of their cells and without collapsed ones. Index
/// is the type of the mesh's connectivity.
template <class Index>
std::array<KeyedPrimitives<Index>, 3> cut_cells(const Mesh& mesh, const CellTypeSet& types,
                                                const BitField& hidden, const Level& level,
                                                const Heights& heights, bool with_source_cells);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
