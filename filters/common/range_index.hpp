#pragma once

// The isovalue index: the least and greatest value in each brick of a grid, or run of a mesh's
// cells. It is kept with the field's array, and lets a query pass over what cannot matter.

#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/field_choice.hpp>
#include <sluice/filters/common/bounds.hpp>
#include <sluice/filters/common/index_use.hpp>
#include <sluice/filters/common/lattice.hpp>

#include <span>

namespace sluice {

/// Divides a lattice into bricks that are one word long, and 8 rows by 8 slabs across.
class Bricks {
 public:
  static constexpr Id side = 8;

  struct Place {
    Id x;
    Id y;
    Id z;
  };

  explicit Bricks(const Lattice& lattice)
      : size_{lattice.rows().words_per_row(), divide_rounding_up(lattice.size()[1], side),
              divide_rounding_up(lattice.size()[2], side)},
        by_x_(size_.x),
        by_y_(size_.y) {}

  SLUICE_FUNCTION const Place& size() const { return size_; }
  SLUICE_FUNCTION Id count() const { return size_.x * size_.y * size_.z; }
  SLUICE_FUNCTION Id at(Id x, Id y, Id z) const { return x + size_.x * (y + size_.y * z); }
  SLUICE_FUNCTION Place locate(Id brick) const {
    const auto [row, x] = by_x_(brick);
    const auto [z, y] = by_y_(row);
    return {x, y, z};
  }

 private:
  Place size_;
  Divider by_x_;
  Divider by_y_;
};

/// The least and greatest value of group after group, in the field's type. A group that holds a NaN
/// has NaN for one of them. Empty if the query is to do without.
struct RangeIndex {
  AnyArray ranges;
  /// In a mesh, whose groups are runs of 64 cells, the same for each 64 runs.
  AnyArray coarse_ranges;

  bool empty() const { return ranges.empty(); }
  Id group_count() const { return ranges.size() / 2; }
};

/// A bit per group for each of two questions. Where the range cannot tell, the answer is yes.
struct Coverage {
  BitField has_value_inside;
  BitField has_value_outside;
};

namespace SLUICE_DEVICE {

/// Counts a query of `chosen`, whose values are `scalars`, and builds or finds its index if `use`
/// says so. There is none where it would take more than 3% of the data's memory.
RangeIndex index_of_bricks(const ChosenField& chosen, const AnyArray& scalars,
                           const Lattice& lattice, IndexUse use);
RangeIndex index_of_runs(const ChosenField& chosen, const AnyArray& scalars, const Cells& cells,
                         IndexUse use);

Coverage coverage(const RangeIndex& index, const Bounds& bounds);

/// Coverage::has_value_inside, which looks at the runs only where the coarse ranges cannot tell.
BitField runs_with_value_inside(const RangeIndex& runs, const Bounds& bounds);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
