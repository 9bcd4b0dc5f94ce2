#pragma once

#include <sluice/data/blocks.hpp>
#include <sluice/data/field_choice.hpp>

namespace sluice {

enum class KeptRegions : std::uint8_t { all, largest };

/// What two cells have to share in order to lie in one region.
enum class Join : std::uint8_t {
  point,
  /// A face of 3D cells, an edge of 2D cells, or a point of lines.
  face
};

struct ConnectivityOptions {
  KeptRegions keep = KeptRegions::all;
  /// Regions of fewer cells are dropped.
  Id min_cells = 0;
  Join join = Join::point;
  FieldNames carry;
};

/// Adds the cell field `region`, which numbers the connected regions from 0 by their falling
/// number of cells, and on a tie by their first cell. Duplicate cells join, but are not counted.
/// The geometry stays as it is unless cells are dropped; the rest then keep their order.
Dataset connectivity(const Dataset& input, const ConnectivityOptions& options,
                     const Device& device = cpu());

/// Numbers and keeps the regions of all blocks together. Blocks share no points, so no region
/// reaches into two.
Block connectivity(const Block& input, const ConnectivityOptions& options,
                   const Device& device = cpu());

}  // namespace sluice
