#pragma once

#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/common/cell_reader.hpp>
#include <sluice/filters/common/grid.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/common/visibility.hpp>

namespace sluice::SLUICE_DEVICE {

/// A bit for each hidden cell of a mesh or a grid, by id. Empty if no cell is hidden.
inline BitField hidden_cell_bits(const Dataset& dataset) {
  if (ghost::flags(dataset.cell_fields).empty() && ghost::flags(dataset.point_fields).empty())
    return {};
  BitField bits;
  if (const Extent* extent = extent_of(dataset.geometry)) {
    const HiddenGridCells hidden_in_grid(dataset);
    const HiddenGridCells::View hidden = read(hidden_in_grid);
    const Lattice lattice(*extent);
    const CellReader cells(dataset.geometry, this_device());
    bits = pack_bits("hidden cells", dataset.cell_count(), [=] SLUICE_WORKLET(Id cell) {
      const auto [i, j, k] = cells.place_of(cell);
      return (hidden.at(lattice, {lattice.word_at(i, j, k), i & ~63, j, k}) >> (i & 63) & 1) != 0;
    });
  } else {
    bits = hidden_cells(dataset);
  }
  return rank_bits(bits).count() > 0 ? bits : BitField();
}

/// The dataset as it is, unless it has hidden cells: then a mesh of the others.
inline Dataset visible_part(const Dataset& dataset) {
  const BitField hidden = hidden_cell_bits(dataset);
  if (hidden.empty()) return dataset;
  return extract_cells(as_mesh(dataset), rank_bits(invert_bits(hidden, dataset.cell_count())));
}

}  // namespace sluice::SLUICE_DEVICE
