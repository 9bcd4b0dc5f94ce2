#include <sluice/filters/common/point_shares.hpp>

#ifdef SLUICE_COMPILING_FOR_GPU
#include <sluice/data/worklets/for_each_point.hpp>

namespace sluice::SLUICE_DEVICE {

PointShares share_points(const Mesh& mesh) {
  const CellLinks links = link_cells(mesh);
  return {.point_count = mesh.points.size() / 3,
          .cell_count = mesh.cells.count,
          .first_link = links.first,
          .links = links.cells};
}

}  // namespace sluice::SLUICE_DEVICE
#else
#include <sluice/algorithms/launch_shape.hpp>

#include <limits>

namespace sluice::SLUICE_DEVICE {
namespace {

template <class Index>
Array<PointRange> reach_of_runs(const Cells& cells) {
  const CellsView<Index> view = cells.read<Index>(this_device());
  const Id count = cells.count;
  Array<PointRange> reach(divide_rounding_up(count, PointShares::run_length));
  PointRange* out = write(reach);
  for_each({"reach of cells", 32}, reach.size(), [=](Id run) {
    const Index* end = view.points(std::min((run + 1) * PointShares::run_length, count));
    Index lowest = std::numeric_limits<Index>::max();
    Index highest = -1;
    for (const Index* id = view.points(run * PointShares::run_length); id < end; ++id) {
      lowest = std::min(lowest, *id);
      highest = std::max(highest, *id);
    }
    out[run] = {lowest, Id{highest} + 1};
  });
  return reach;
}

}  // namespace

PointShares share_points(const Mesh& mesh) {
  PointShares shares{.point_count = mesh.points.size() / 3, .cell_count = mesh.cells.count};
  if (shares.cell_count < Kernel::default_grain) return shares;
  shares.reach_of_run = with_index_type(
      mesh.cells.index_type(), [&]<class Index>() { return reach_of_runs<Index>(mesh.cells); });

  // More shares balance the threads, but a run is visited by each share that it reaches.
  Id total_reach = 1;
  for (const PointRange& reach : shares.reach_of_run.host()) {
    total_reach += std::max<Id>(reach.end - reach.begin, 0);
  }
  const Id narrowest = 8 * divide_rounding_up(total_reach, shares.reach_of_run.size());
  const Id threads = resident_threads();
  shares.share_count = threads * std::clamp<Id>(shares.point_count / narrowest / threads, 1, 16);
  return shares;
}

}  // namespace sluice::SLUICE_DEVICE
#endif
