#pragma once

// Adding what cells contribute to their points, without atomics. Each thread owns a share of the
// points and visits the cells that use them in order of id, so every sum has the same bits
// anywhere.

#include <sluice/algorithms/for_each.hpp>
#include <sluice/data/geometry.hpp>

namespace sluice {

struct PointRange {
  Id begin;
  Id end;

  SLUICE_FUNCTION bool has(Id point) const {
    return static_cast<std::uint64_t>(point - begin) < static_cast<std::uint64_t>(end - begin);
  }
};

struct PointShares {
  static constexpr Id run_length = 256;

  Id point_count = 0;
  Id cell_count = 0;
  // A CPU's shares are wide, and pass over the runs of cells whose points lie elsewhere.
  Id share_count = 1;
  /// Empty if there is one share.
  Array<PointRange> reach_of_run;
  // A GPU's shares are single points, each with a list of its cells.
  Array<Id> first_link;
  Array<Id> links;
};

namespace SLUICE_DEVICE {

PointShares share_points(const Mesh& mesh);

/// Calls `worklet(Id cell, PointRange share)` once for each share that has a point of the cell, and
/// perhaps for others. The worklet writes only to the points of its share.
template <class Worklet>
void for_each_cell_of_share(const char* name, const PointShares& shares, const Worklet& worklet) {
  const Id point_count = shares.point_count;
  if constexpr (is_gpu) {
    const Id* first = read(shares.first_link);
    const Id* links = read(shares.links);
    for_each(name, point_count, [=] SLUICE_WORKLET(Id point) {
      // A cell that names the point twice is listed twice.
      for (Id link = first[point], end = first[point + 1], previous = -1; link < end; ++link) {
        if (links[link] != previous) worklet(links[link], PointRange{point, point + 1});
        previous = links[link];
      }
    });
  } else {
    const PointRange* reach = read(shares.reach_of_run);
    const Id cell_count = shares.cell_count;
    const Id width = divide_rounding_up(point_count, shares.share_count);
    for_each({name, 1}, shares.share_count, [=] SLUICE_WORKLET(Id index) {
      const PointRange share{index * width, (index + 1) * width};
      for (Id run = 0; run * PointShares::run_length < cell_count; ++run) {
        if (reach != nullptr && (reach[run].end <= share.begin || reach[run].begin >= share.end)) {
          continue;
        }
        const Id end = std::min((run + 1) * PointShares::run_length, cell_count);
        for (Id cell = run * PointShares::run_length; cell < end; ++cell) worklet(cell, share);
      }
    });
  }
}

}  // namespace SLUICE_DEVICE
}  // namespace sluice
