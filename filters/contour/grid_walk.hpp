#pragma once

// The walk along a grid's rows that every step of its contour takes. It works on bits alone: an
// edge is crossed where the bits at its ends differ, so one exclusive-or finds 64 of them.

#include <sluice/algorithms/hints.hpp>
#include <sluice/filters/common/visibility.hpp>
#include <sluice/filters/contour/grid_cases.hpp>
#include <sluice/filters/contour/level_set.hpp>

namespace sluice::SLUICE_DEVICE {

/// Divides a lattice's rows into the stretches that one worklet walks along.
class Segments {
 public:
  /// A long one spreads the cost of starting. The output does not depend on it.
  static constexpr int most_words = is_gpu ? 1 : 8;

  struct Segment {
    Lattice::Place start;
    /// Where its count of points on edges along the row is; the other axes' follow `per_row` apart.
    Id first_counter;

    SLUICE_FUNCTION Lattice::Place place(int word) const {
      return {start.word + word, start.i + word * word_bits, start.j, start.k};
    }
  };

  explicit Segments(const Lattice& lattice)
      : per_row_(divide_rounding_up(lattice.rows().words_per_row(), most_words)),
        slab_of_row_(lattice.size()[1]),
        words_per_row_(lattice.rows().words_per_row()),
        count_(per_row_.divisor() * lattice.size()[1] * lattice.size()[2]) {}

  Id count() const { return count_; }
  SLUICE_FUNCTION Id per_row() const { return per_row_.divisor(); }

  SLUICE_FUNCTION Segment operator[](Id index) const {
    const auto [row, place] = per_row_(index);
    const auto [k, j] = slab_of_row_(row);
    const Id word = place * most_words;
    return {{row * words_per_row_ + word, word * word_bits, j, k}, 3 * row * per_row() + place};
  }

  /// A bit for each of its words.
  SLUICE_FUNCTION Word words_of(const Segment& segment) const {
    return first_bits(std::min<Id>(most_words, words_per_row_ - (segment.start.i >> 6)));
  }

 private:
  Divider per_row_;
  Divider slab_of_row_;
  Id words_per_row_;
  Id count_;
};

/// Finds the cells that a contour crosses, and their states. Each point of the far boundary has a
/// flat cell here, so that every edge of the grid begins at some cell's first corner.
class GridWalk {
 public:
  /// One word of a segment.
  struct Step {
    Lattice::Place place;
    std::array<Id, 4> rows;
    /// As Lattice::next_word_step and Lattice::edge_bits.
    Id next;
    Word edges;
  };

  /// Bits for the words of a segment.
  struct Survey {
    std::uint8_t crossed;
    /// Those with a sample of their own that is tied or not finite.
    std::uint8_t special;
  };

  /// The corners of a word's cells. In a regular word, all but `high` is 0.
  struct Corners {
    CornerBits high;
    /// The samples that are tied or not finite. No edge at one of those has a point of its own.
    CornerBits special{};
    /// The cells that are hidden, or have a sample that is not finite.
    Word holes = 0;

    /// The cells whose near edge in that lane has a point of its own.
    SLUICE_FUNCTION Word points_in(int lane) const {
      const int row = site::row_of(lane);
      const int axis = site::axis_of(lane);
      const auto at_end = [&](const CornerBits& bits) {
        return axis == 0 ? bits.far[row] : bits.near[row + axis];
      };
      return (high.near[row] ^ at_end(high)) & ~special.near[row] & ~at_end(special);
    }
  };

  GridWalk(const Lattice& lattice, const HiddenGridCells& hidden, const Level& level)
      : lattice_(lattice),
        hidden_(read(hidden)),
        table_(read(grid_cases(lattice.dimension()))),
        high_(read(level.high)),
        low_(read(level.low)) {}

  SLUICE_FUNCTION const Lattice& lattice() const { return lattice_; }
  SLUICE_FUNCTION const GridCase& case_of(unsigned state) const { return table_.cases[state]; }

  /// Of the `chosen` words, of which there is at least one.
  SLUICE_FUNCTION Survey survey(const Segments::Segment& segment, Word chosen) const {
    const std::array<Id, 4> rows = lattice_.row_words(segment.start);
    const auto any_high = [&](Id word) {
      return high_[rows[0] + word] | high_[rows[1] + word] | high_[rows[2] + word] |
             high_[rows[3] + word];
    };
    const auto all_high = [&](Id word) {
      return high_[rows[0] + word] & high_[rows[1] + word] & high_[rows[2] + word] &
             high_[rows[3] + word];
    };
    const Id end = highest_bit(chosen) + 1;
    const Id points_left = lattice_.size()[0] - segment.start.i - end * word_bits;
    Word padding = ~first_bits(points_left + word_bits);
    Word next_any = points_left > 0 ? any_high(end) : 0;
    Word next_all = points_left > 0 ? all_high(end) : 1;
    unsigned crossed = 0;
    unsigned special = 0;
    for (Id word = end - 1; word >= 0; --word) {
      const Word any = any_high(word);
      const Word all = all_high(word);
      const bool has_high = (any | (next_any & 1)) != 0;
      const bool has_low = ((all | padding) & (next_all | ~Word{1})) != ~Word{0};
      crossed = 2 * crossed + (has_high & has_low);
      special =
          2 * special + (((high_[rows[0] + word] ^ low_[rows[0] + word]) | padding) != ~Word{0});
      next_any = any;
      next_all = all;
      padding = 0;
    }
    return {static_cast<std::uint8_t>(crossed & chosen),
            static_cast<std::uint8_t>(special & chosen)};
  }

  /// Calls `visit(index, step)` for the words of a segment that `chosen` has a bit for.
  template <class Visit>
  SLUICE_FUNCTION void for_each_word(const Segments::Segment& segment, Word chosen,
                                     const Visit& visit) const {
    const std::array<Id, 4> rows = lattice_.row_words(segment.start);
    const Id edges_left = lattice_.size()[0] - 1 - segment.start.i;
    const Id last_word = edges_left >> 6;
    const Word last_edges = bits_below(static_cast<int>(edges_left & 63));
    for (const auto [word, rank] : SetBits(chosen & first_bits(Segments::most_words), 0)) {
      const bool is_last = word == last_word;
      visit(word, Step{segment.place(word),
                       {rows[0] + word, rows[1] + word, rows[2] + word, rows[3] + word},
                       is_last ? 0 : 1,
                       is_last ? last_edges : ~Word{0}});
      if (Segments::most_words == 1) break;
    }
  }

  SLUICE_FUNCTION Word crossed_cells(const Step& step) const {
    const auto columns = [&](Id shift) {
      const Word own = high_[step.rows[0] + shift];
      return (own ^ high_[step.rows[1] + shift]) | (own ^ high_[step.rows[2] + shift]) |
             (own ^ high_[step.rows[3] + shift]);
    };
    const Word own = high_[step.rows[0]];
    const Word near = columns(0);
    const Word along = own ^ shifted_by_one(own, high_[step.rows[0] + step.next]);
    return near | ((along | shifted_by_one(near, columns(step.next))) & step.edges);
  }

  bool may_hide_cells() const { return hidden_.cells != nullptr || hidden_.points != nullptr; }
  SLUICE_FUNCTION bool has_hidden_cell(const Step& step) const {
    return hidden_.at(lattice_, step.place) != 0;
  }

  /// Right for all but the flat cell at the end of a row, and quicker than high_corners.
  SLUICE_FUNCTION CornerBits inner_high_corners(const Step& step) const {
    CornerBits result{};
    for (int row = 0; row < 4; ++row) {
      result.near[row] = high_[step.rows[row]];
      result.far[row] = shifted_by_one(result.near[row], high_[step.rows[row] + step.next]);
    }
    return result;
  }

  SLUICE_FUNCTION CornerBits high_corners(const Step& step) const {
    return corners(step, [&](Id word) { return high_[word]; });
  }

  SLUICE_FUNCTION Corners all_corners(const Step& step) const {
    Corners found{high_corners(step),
                  corners(step, [&](Id word) { return ~(high_[word] ^ low_[word]); }),
                  hidden_.at(lattice_, step.place)};
    // A tie is high, and a sample that is not finite is not.
    for (int row = 0; row < 4; ++row) {
      found.holes |= (found.special.near[row] & ~found.high.near[row]) |
                     (found.special.far[row] & ~found.high.far[row]);
    }
    return found;
  }

  SLUICE_FUNCTION unsigned state(const Corners& word, int bit) const {
    return table_.state(word.high.of_cell(bit), word.special.of_cell(bit));
  }

  /// The primitives of cells, crossed or not, that have no tied corner.
  ///
  /// A loop through n edges makes n - 2 triangles, so cells with one loop are counted 64 at a time.
  /// A cell can have more only if its samples both rise and fall along each of two axes.
  SLUICE_FUNCTION int count_untied(const CornerBits& high, Word cells) const {
    const auto& [near, far] = high;
    const auto rises = [&](int from, int to) {
      return (~near[from] & near[to]) | (~far[from] & far[to]);
    };
    const Word turns = ((rises(0, 1) | rises(2, 3)) & (rises(1, 0) | rises(3, 2))) |
                       ((rises(0, 2) | rises(1, 3)) & (rises(2, 0) | rises(3, 1)));
    // Around the near or the far face, an even number of edges is crossed: 2 if any, and never 4.
    const auto is_cut = [](const std::array<Word, 4>& face) {
      return (face[0] ^ face[1]) | (face[0] ^ face[2]) | (face[0] ^ face[3]);
    };
    const Word near_is_cut = is_cut(near);
    const Word far_is_cut = is_cut(far);
    const Word crossed = cells & (near_is_cut | far_is_cut | (near[0] ^ far[0]));
    const Word simple = lattice_.size()[2] > 1 ? crossed & ~turns : 0;
    int count = 2 * (count_bits(near_is_cut & far_is_cut & simple) -
                     count_bits(~(near_is_cut | far_is_cut) & simple));
    for (int row = 0; row < 4; ++row) count += count_bits((near[row] ^ far[row]) & simple);
    for (const auto entry : SetBits(crossed & ~simple, 0))
      count += case_of(high.of_cell(entry.bit)).count;
    return count;
  }

 private:
  /// As Lattice::corners, but a row's last point stands in for its next.
  template <class Load>
  SLUICE_FUNCTION static CornerBits corners(const Step& step, const Load& load) {
    CornerBits result{};
    for (int row = 0; row < 4; ++row) {
      const Word word = load(step.rows[row]);
      const Word last = word & (step.edges + 1);
      result.near[row] = (word & step.edges) | last | last << 1;
      const Word next = step.next == 0 ? last >> (word_bits - 1) : load(step.rows[row] + 1);
      result.far[row] = shifted_by_one(result.near[row], next);
    }
    return result;
  }

  Lattice lattice_;
  HiddenGridCells::View hidden_;
  GridCases::View table_;
  const Word* high_;
  const Word* low_;
};

/// What the first walk learns, so that the second can write straight to the right places.
struct GridCounts {
  /// Bits for the words of a segment.
  struct Summary {
    std::uint8_t crossed;
    std::uint8_t irregular;
  };

  Array<Summary> summaries;
  /// Of each segment's triangles, lines or vertices.
  Offsets primitives;
  /// Of the points on edges, by Segment::first_counter: row by row, and in a row axis by axis.
  Offsets edge_points;
  /// The tied samples that are points of the contour, numbered after those. Empty if there is none.
  RankedBits tied_points;
  /// Whether a crossed cell gives nothing, which can leave points unused.
  bool has_holes = false;
};

GridCounts count_grid_contour(const GridWalk& walk, const BitField& candidates);

}  // namespace sluice::SLUICE_DEVICE
