#pragma once

#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/common/cell_reader.hpp>
#include <sluice/filters/common/grid.hpp>
#include <sluice/filters/common/hidden_cell_bits.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/common/visibility.hpp>

namespace sluice::SLUICE_DEVICE {

/// The dataset as it is, unless it has hidden cells: then a mesh of the others.
inline Dataset visible_part(const Dataset& dataset) {
  const BitField hidden = hidden_cell_bits(dataset);
  if (hidden.empty()) return dataset;
  return extract_cells(as_mesh(dataset), rank_bits(invert_bits(hidden, dataset.cell_count())));
}

}  // namespace sluice::SLUICE_DEVICE
