#pragma once

#include <sluice/algorithms/row_layout.hpp>
#include <sluice/data/geometry.hpp>

#include <array>

namespace sluice {

/// One bit of each of 64 cells' corners. A cell has the place of its first point. The four rows are
/// (j, k), (j + 1, k), (j, k + 1) and (j + 1, k + 1), and corner c lies in row c / 2.
struct CornerBits {
  /// The corners at i.
  std::array<Word, 4> near;
  /// The corners at i + 1.
  std::array<Word, 4> far;

  SLUICE_FUNCTION Word all() const {
    return near[0] & near[1] & near[2] & near[3] & far[0] & far[1] & far[2] & far[3];
  }
  SLUICE_FUNCTION Word any() const {
    return near[0] | near[1] | near[2] | near[3] | far[0] | far[1] | far[2] | far[3];
  }

  /// The eight bits of one cell.
  SLUICE_FUNCTION unsigned of_cell(int bit) const {
    // A cell's two bits of a row lie side by side in `near`, but for the last cell's.
    if (bit == word_bits - 1) [[unlikely]]
      return pairs(far, word_bits - 2);
    return pairs(near, bit);
  }

 private:
  SLUICE_FUNCTION static unsigned pairs(const std::array<Word, 4>& rows, int bit) {
    return static_cast<unsigned>((rows[0] >> bit & 3) + 4 * (rows[1] >> bit & 3) +
                                 16 * ((rows[2] >> bit & 3) + 4 * (rows[3] >> bit & 3)));
  }
};

/// A grid's points laid out as a bit field, each row beginning a word. The axes in which the grid
/// is flat come last, so a plane is the same lattice whichever way it faces; ids are not affected.
class Lattice {
 public:
  /// A word of the bit field, and the indices of its first point.
  struct Place {
    Id word;
    Id i;
    Id j;
    Id k;
  };

  explicit Lattice(const Extent& extent) : Lattice(flat_axes_last(extent)) {}

  /// The lattice that has a point for each of this one's cells.
  Lattice of_cells() const { return Lattice(cell_size_); }

  SLUICE_FUNCTION const std::array<Id, 3>& size() const { return size_; }
  SLUICE_FUNCTION const RowLayout& rows() const { return rows_; }
  SLUICE_FUNCTION Id word_count() const { return rows_.word_count(); }
  SLUICE_FUNCTION int dimension() const { return (size_[0] > 1) + (size_[1] > 1) + (size_[2] > 1); }

  SLUICE_FUNCTION Place locate(Id word) const {
    const auto [row, place] = rows_.locate(word);
    const auto [k, j] = slab_of_row_(row);
    return {word, place * word_bits, j, k};
  }
  SLUICE_FUNCTION Id word_at(Id i, Id j, Id k) const {
    return (i >> 6) + rows_.words_per_row() * (j + size_[1] * k);
  }

  SLUICE_FUNCTION Id first_point(const Place& at) const {
    return at.i + size_[0] * (at.j + size_[1] * at.k);
  }
  SLUICE_FUNCTION Id first_cell(const Place& at) const {
    return at.i + cell_size_[0] * (at.j + cell_size_[1] * at.k);
  }

  /// The bits whose points have a next one along the row.
  SLUICE_FUNCTION Word edge_bits(const Place& at) const { return first_bits(size_[0] - 1 - at.i); }
  SLUICE_FUNCTION bool has_cells(const Place& row) const {
    return row.j < cell_size_[1] && row.k < cell_size_[2];
  }
  /// The bits whose points are the first of a cell.
  SLUICE_FUNCTION Word cell_bits(const Place& at) const {
    return has_cells(at) ? edge_bits(at) : 0;
  }

  /// How many words on the next row and the next slab are; 0 in a flat direction.
  SLUICE_FUNCTION Id row_step() const { return size_[1] > 1 ? rows_.words_per_row() : 0; }
  SLUICE_FUNCTION Id slab_step() const {
    return size_[2] > 1 ? rows_.words_per_row() * size_[1] : 0;
  }

  /// 1, or 0 for the last word of a row.
  SLUICE_FUNCTION Id next_word_step(const Place& at) const {
    return at.i + word_bits < size_[0] ? 1 : 0;
  }

  /// The words of the four rows of CornerBits. The last row and slab stand in for their next.
  SLUICE_FUNCTION std::array<Id, 4> row_words(const Place& at) const {
    const Id row = at.j + 1 < size_[1] ? rows_.words_per_row() : 0;
    const Id slab = at.k + 1 < size_[2] ? rows_.words_per_row() * size_[1] : 0;
    return {at.word, at.word + row, at.word + slab, at.word + row + slab};
  }

  SLUICE_FUNCTION CornerBits corners(const Word* bits, const Place& at) const {
    const std::array<Id, 4> words = row_words(at);
    const Id next = next_word_step(at);
    CornerBits result{};
    for (int row = 0; row < 4; ++row) {
      result.near[row] = bits[words[row]];
      result.far[row] = shifted_by_one(result.near[row], bits[words[row] + next] & next);
    }
    return result;
  }

  /// The grid's axis that each of the lattice's is.
  static std::array<int, 3> axes_of(const Extent& extent) {
    std::array axes{0, 1, 2};
    std::ranges::stable_partition(axes, [&](int axis) { return extent.size[axis] > 1; });
    return axes;
  }

 private:
  explicit Lattice(const std::array<Id, 3>& size)
      : size_(size),
        cell_size_{std::max<Id>(size[0] - 1, 1), std::max<Id>(size[1] - 1, 1),
                   std::max<Id>(size[2] - 1, 1)},
        rows_(size[0], size[1] * size[2]),
        slab_of_row_(size[1]) {}

  static std::array<Id, 3> flat_axes_last(const Extent& extent) {
    const std::array axes = axes_of(extent);
    return {extent.size[axes[0]], extent.size[axes[1]], extent.size[axes[2]]};
  }

  std::array<Id, 3> size_;
  std::array<Id, 3> cell_size_;
  RowLayout rows_;
  Divider slab_of_row_;
};

}  // namespace sluice
