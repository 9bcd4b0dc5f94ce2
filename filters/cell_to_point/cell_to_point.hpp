#pragma once

#include <sluice/data/field_choice.hpp>

namespace sluice {

struct CellToPointOptions {
  /// Keeps the cell fields beside their means.
  bool pass_cell_data = false;
  FieldNames carry;
};

/// Turns cell fields into floating-point point fields: the mean over each point's visible cells, or
/// NaN if it has none. Strings, ghost flags and global ids stay on the cells.
Dataset cell_to_point(const Dataset& input, const CellToPointOptions& options = {},
                      const Device& device = cpu());

}  // namespace sluice
