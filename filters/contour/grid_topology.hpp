#pragma once

#include <sluice/filters/common/grid_points.hpp>
#include <sluice/filters/contour/grid_cases.hpp>
#include <sluice/filters/contour/level_set.hpp>

namespace sluice {

/// Which points a grid's contour has. Only the words that it comes near are stored, each in a slot.
struct GridSites {
  /// The lattice's word in each slot.
  Array<Id> words;
  /// `site_kinds` words per slot. The rank of a set bit is the id of a point of the contour.
  RankedBits used;
};

namespace SLUICE_DEVICE {

/// Finds the contour's points, and writes its triangles, lines or vertices.
GridSites connect_grid_contour(const Lattice& lattice, const GridPoints& points,
                               const HiddenGridCells& hidden, const Level& level,
                               bool with_source_cells, LevelSet::Primitives& primitives);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
