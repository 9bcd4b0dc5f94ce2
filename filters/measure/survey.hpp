#pragma once

// What measure finds out about a dataset before it adds anything up.

#include <sluice/filters/measure/irregular_cells.hpp>

namespace sluice::SLUICE_DEVICE {

/// The cells of each row of the table.
struct Rows {
  /// Where each row begins in `cells`, and where the last ends.
  Array<Id> first;
  /// Ascending within each row. Empty if all cells are in their own order.
  Array<Id> cells;
  AnyArray keys;

  Id count() const { return first.size() - 1; }
};

/// A row for each value, ascending and with NaN last; without a field, one row.
Rows find_rows(const std::optional<Field>& by, Id cell_count);

/// How many sides of each cell no other visible cell of its row has. A grid has to be 2D.
Array<std::int32_t> count_open_sides(const Dataset& dataset, const Rows& rows,
                                     const BitField& hidden);

/// `has_curved` and the faces say what there is to do. Throws Error for a layout that no cell has.
measuring::IrregularCells prepare_irregular_cells(const Dataset& mesh, bool has_curved);

}  // namespace sluice::SLUICE_DEVICE
