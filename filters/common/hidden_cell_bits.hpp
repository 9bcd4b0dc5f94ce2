#pragma once

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/dataset.hpp>

namespace sluice {

/// The cells of any geometry that take no part, by their ids, as a worklet sees them.
struct HiddenCellBits {
  const Word* words;

  SLUICE_FUNCTION bool operator[](Id cell) const {
    return words != nullptr && test_bit(words, cell);
  }

  /// Which cells around a grid's point are there and visible. Bit 0 of a bit's place is set for the
  /// cells ahead of the point along i, bit 1 along j, and bit 2 along k. Along an axis in which the
  /// grid is flat, its cells count as ahead.
  SLUICE_FUNCTION unsigned visible_around(const std::array<Id, 3>& point,
                                          const std::array<Id, 3>& cells) const {
    unsigned visible = 0;
    for (int place = 0; place < 8; ++place) {
      const Id i = point[0] - 1 + (place & 1);
      const Id j = point[1] - 1 + (place >> 1 & 1);
      const Id k = point[2] - 1 + (place >> 2);
      const bool is_there =
          i >= 0 && j >= 0 && k >= 0 && i < cells[0] && j < cells[1] && k < cells[2];
      if (is_there && !(*this)[i + cells[0] * (j + cells[1] * k)]) visible |= 1U << place;
    }
    return visible;
  }
};

namespace SLUICE_DEVICE {

/// A bit for each cell that is hidden or refined, or has a hidden point. Empty if none is flagged
/// so.
BitField hidden_cell_bits(const Dataset& dataset);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
