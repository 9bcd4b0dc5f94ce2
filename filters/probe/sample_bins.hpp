#pragma once

// The locator is built over the samples, and each cell asks it for those in its box. A line through
// millions of cells thus costs one pass over them, and no memory to speak of.

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/this_device.hpp>
#include <sluice/filters/common/vector.hpp>

namespace sluice {

struct SampleBox {
  Vector low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Vector high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  SLUICE_FUNCTION void include(const SampleBox& box) {
    low = {std::min(low.x, box.low.x), std::min(low.y, box.low.y), std::min(low.z, box.low.z)};
    high = {std::max(high.x, box.high.x), std::max(high.y, box.high.y),
            std::max(high.z, box.high.z)};
  }

  SLUICE_FUNCTION bool meets(const SampleBox& box) const {
    return (low.x <= box.high.x) & (box.low.x <= high.x) & (low.y <= box.high.y) &
           (box.low.y <= high.y) & (low.z <= box.high.z) & (box.low.z <= high.z);
  }
};

/// Samples in equal bins, row after row, and within a bin along a Z curve. A crowded bin is passed
/// quickly by the boxes around each 16, 256, 4096... consecutive samples.
struct SampleBins {
  static constexpr int level_bits = 4;
  static constexpr int most_levels = 10;

  struct Grid {
    SampleBox bounds;
    /// Bins per unit of length.
    double density;
    std::array<int, 3> size;

    /// In units of bins, within the grid.
    SLUICE_FUNCTION std::array<double, 3> place_of(const Vector& position) const {
      const Vector at = (position - bounds.low) * density;
      const auto within = [&](double steps, int axis) {
        return std::min(std::max(0.0, steps), size[axis] - 0x1p-12);
      };
      return {within(at.x, 0), within(at.y, 1), within(at.z, 2)};
    }
  };

  struct View {
    Grid grid;
    const Id* first_of_bin;
    const Id* samples;
    const Vector* positions;
    const SampleBox* boxes;
    int level_count;
    std::array<Id, most_levels> first_box;

    /// Calls `visit(Id sample, Vector position)` for those in the box. Threads that share one box
    /// each take a slice.
    template <class Visit>
    SLUICE_FUNCTION void for_each_in(const SampleBox& box, Id slice, Id slices,
                                     const Visit& visit) const {
      if (!box.meets(grid.bounds)) return;
      const auto low = grid.place_of(box.low);
      const auto high = grid.place_of(box.high);
      for (int k = static_cast<int>(low[2]); k <= static_cast<int>(high[2]); ++k) {
        for (int j = static_cast<int>(low[1]); j <= static_cast<int>(high[1]); ++j) {
          const Id row = j + grid.size[1] * k;
          Id at = first_of_bin[row * grid.size[0] + static_cast<int>(low[0])];
          Id end = first_of_bin[row * grid.size[0] + static_cast<int>(high[0]) + 1];
          if (slices > 1 && at < end) {
            // The slices take turns, as a row may have fewer samples than there are slices.
            const Id share = divide_rounding_up(end - at, slices);
            at += (slice + at) % slices * share;
            end = std::min(end, at + share);
          }
          while (at < end) {
            const Id missed = missed_from(at, box);
            if (missed == 0) visit(samples[at], positions[at]);
            at += std::max<Id>(missed, 1);
          }
        }
      }
    }

    /// How many samples from this one on are surely outside the box.
    SLUICE_FUNCTION Id missed_from(Id at, const SampleBox& box) const {
      const int aligned = lowest_bit(static_cast<Word>(at) | Word{1} << 60) / level_bits;
      for (int level = std::min(aligned, level_count); level > 0; --level) {
        const int shift = level * level_bits;
        if (!box.meets(boxes[first_box[level - 1] + (at >> shift)])) return Id{1} << shift;
      }
      return box.meets({positions[at], positions[at]}) ? 0 : 1;
    }
  };

  Grid grid;
  Array<Id> first_of_bin;
  Array<Id> samples;
  Array<Vector> positions;
  Array<SampleBox> boxes;
  int level_count = 0;
  std::array<Id, most_levels> first_box{};

  View read(const Device& device) const {
    return {grid,
            first_of_bin.read(device),
            samples.read(device),
            positions.read(device),
            boxes.read(device),
            level_count,
            first_box};
  }
};

namespace SLUICE_DEVICE {

/// Samples that are not finite are in no bin. `cell_count` is how many cells will ask.
SampleBins bin_samples(const PointReader& positions, Id count, Id cell_count);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
