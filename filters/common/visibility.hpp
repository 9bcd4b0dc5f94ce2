#pragma once

// What vtkGhostType hides from the filters.

#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/dataset.hpp>
#include <sluice/filters/common/lattice.hpp>

namespace sluice::SLUICE_DEVICE {

/// The items whose flags have one of `bits`. Empty if there are no flags.
BitField flagged(const Array<std::uint8_t>& flags, std::uint8_t bits, const RowLayout& layout);

/// The cells of a mesh that are hidden or refined, or have a hidden point. Empty if it has no
/// flags.
BitField hidden_cells(const Dataset& mesh);

/// The same for a grid.
class HiddenGridCells {
 public:
  struct View {
    const Word* cells;
    Id cell_words;
    const Word* points;

    /// The hidden ones among a word's cells. Bits that are no cell's may be set too.
    SLUICE_FUNCTION Word at(const Lattice& lattice, const Lattice::Place& place) const {
      return (cells ? bits_from(cells, cell_words, lattice.first_cell(place)) : 0) |
             (points ? lattice.corners(points, place).any() : 0);
    }
  };

  explicit HiddenGridCells(const Dataset& grid);

  View read(const Device& device) const {
    return {cells_.read(device), cells_.size(), points_.read(device)};
  }

 private:
  BitField cells_;
  BitField points_;
};

}  // namespace sluice::SLUICE_DEVICE
