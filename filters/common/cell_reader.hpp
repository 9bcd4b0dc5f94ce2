#pragma once

#include <sluice/algorithms/hints.hpp>
#include <sluice/data/worklets/for_each_cell.hpp>
#include <sluice/filters/common/lattice.hpp>

namespace sluice {

/// Gives a worklet any cell of any geometry by its id, so that the worklet is compiled once.
class CellReader {
 public:
  CellReader(const Geometry& geometry, const Device& device) {
    if (const Extent* extent = extent_of(geometry)) {
      const Lattice lattice(*extent);
      const std::array<Id, 3> cells = lattice.of_cells().size();
      by_row_ = Divider(cells[0]);
      by_slab_ = Divider(cells[1]);
      strides_ = {1, lattice.size()[0], lattice.size()[0] * lattice.size()[1]};
      grid_type_ = cell_type_of_grid(geometry);
      grid_corners_ = 1 << lattice.dimension();
      return;
    }
    const Cells& cells = std::get<Mesh>(geometry).cells;
    is_wide_ = cells.index_type() == ValueType::int64;
    if (is_wide_) wide_ = cells.read<std::int64_t>(device);
    if (!is_wide_) narrow_ = cells.read<std::int32_t>(device);
  }

  SLUICE_FUNCTION Cell operator[](Id cell) const {
    if (grid_corners_ > 0) return grid_cell(cell, place_of(cell));
    return is_wide_ ? Cell(wide_, cell) : Cell(narrow_, cell);
  }

  /// Starts to fetch a cell that will be read soon.
  SLUICE_FUNCTION void fetch(Id cell) const {
    if (grid_corners_ > 0) return;
    is_wide_ ? prefetch(wide_.points(cell)) : prefetch(narrow_.points(cell));
  }

  /// The indices of a grid's cell in its Lattice.
  SLUICE_FUNCTION std::array<Id, 3> place_of(Id cell) const {
    const auto [row, i] = by_row_(cell);
    const auto [k, j] = by_slab_(row);
    return {i, j, k};
  }

  SLUICE_FUNCTION Cell grid_cell(Id cell, const std::array<Id, 3>& place) const {
    return {grid_type_, grid_corners_, strides_, cell,
            place[0] + place[1] * strides_[1] + place[2] * strides_[2]};
  }

 private:
  CellsView<std::int32_t> narrow_{};
  CellsView<std::int64_t> wide_{};
  bool is_wide_ = false;
  CellType grid_type_ = CellType::empty;
  int grid_corners_ = 0;
  Divider by_row_;
  Divider by_slab_;
  std::array<Id, 3> strides_{};
};

}  // namespace sluice
