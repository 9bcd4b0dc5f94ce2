#pragma once

#include <sluice/data/cell_lists.hpp>
#include <sluice/io/legacy/legacy_input.hpp>

namespace sluice::io {

/// A list of cells as a legacy file has it, without their types.
struct LegacyCells {
  /// Empty if all cells have `uniform_size` ids.
  AnyArray offsets;
  AnyArray ids = Array<std::int32_t>();
  Id count = 0;
  int uniform_size = 0;
};

/// Reads what follows the keyword CELLS, POLYGONS or the like, in the old form or the new.
LegacyCells read_legacy_cells(LegacyInput& input, const std::string& section, Id point_count);

Cells typed_cells(const LegacyCells& list, SurfacePart part);
/// Takes each polyhedron's faces out of the list, where they stand in place of its points.
Cells typed_cells(const LegacyCells& list, const Array<std::uint8_t>& types);

}  // namespace sluice::io
