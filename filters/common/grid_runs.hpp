#pragma once

#include <sluice/algorithms/md_for_each.hpp>

namespace sluice {

/// Consecutive points of one row of a grid. The first and the last point of a row are runs of their
/// own, so all points of a run have the same neighbours, and a loop over it needs no branch.
struct GridRun {
  /// Of its first point.
  MdIndex<3> index;
  Id first;
  Id length;
};

namespace SLUICE_DEVICE {

/// Calls `worklet(const GridRun&)` so that each point is in one run. A GPU's runs are one point.
template <class Worklet>
void for_each_grid_run(const Kernel& kernel, const MdIndex<3>& size, const Worklet& worklet) {
  if constexpr (is_gpu) {
    for_each_3d(kernel, size, [=] SLUICE_WORKLET(Id i, Id j, Id k, Id point) {
      worklet(GridRun{{i, j, k}, point, 1});
    });
  } else {
    constexpr Id longest = 4096;
    const Id row = size[0];
    if (row == 0) return;
    const Divider by_stretches(divide_rounding_up(row, longest));
    const Divider by_rows(size[1]);
    for_each({kernel.name, divide_rounding_up(kernel.grain, std::min(row, longest))},
             by_stretches.divisor() * size[1] * size[2], [=] SLUICE_WORKLET(Id item) {
               const auto [rows_before, stretch] = by_stretches(item);
               const auto [k, j] = by_rows(rows_before);
               const Id end = std::min((stretch + 1) * longest, row);
               for (Id i = stretch * longest; i < end;) {
                 const Id length = i == 0 || i == row - 1 ? 1 : std::min(end, row - 1) - i;
                 worklet(GridRun{{i, j, k}, rows_before * row + i, length});
                 i += length;
               }
             });
  }
}

}  // namespace SLUICE_DEVICE
}  // namespace sluice
