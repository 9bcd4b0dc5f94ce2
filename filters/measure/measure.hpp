#pragma once

#include <sluice/data/field_choice.hpp>
#include <sluice/data/table.hpp>

#include <span>
#include <string>

namespace sluice {

struct MeasureOptions {
  /// A cell field of one component, each of whose values gets a row. Empty for a single row.
  std::string by;
  /// The fields that get columns.
  FieldNames carry;
};

/// A table with the columns
///  - that of `by`, ascending;
///  - `cells`, without duplicate and hidden ones;
///  - `length`, `area` and `volume`, of the 1D, 2D and 3D cells;
///  - `open_edges`, the edges that just one of the row's 2D cells uses;
///  - `enclosed_volume`, which is negative if those cells face inward. Unless they are closed, it
///  is
///    the volume of their cone to the origin;
///  - NAME_min, NAME_max, NAME_mean and NAME_integral for each numeric field. The last two are over
///    the row's cells of the highest dimension that has any size.
/// The points of a cloud with no cells count as vertices.
Table measure(const Dataset& input, const MeasureOptions& options, const Device& device = cpu());

/// One table of all blocks, each of which may lack fields of `carry`.
Table measure(std::span<const Dataset* const> blocks, const MeasureOptions& options,
              const Device& device = cpu());

/// The table of two parts together, from theirs. A field that a part lacks counts as NaN there.
/// Pieces of one surface need a layer of duplicate cells, or their seams count as open.
Table combine_measures(const Table& first, const Table& second);

}  // namespace sluice
