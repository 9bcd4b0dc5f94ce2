#pragma once

#include <sluice/algorithms/bounds.hpp>
#include <sluice/algorithms/md_for_each.hpp>
#include <sluice/algorithms/sort.hpp>
#include <sluice/data/geometry.hpp>
#include <sluice/data/worklets/id_span.hpp>

namespace sluice {

/// The cells of a mesh that use each of its points.
struct CellLinks {
  /// Point p has the cells from first[p] up to first[p + 1].
  Array<Id> first;
  Array<Id> cells;
};

}  // namespace sluice

namespace sluice::SLUICE_DEVICE {
namespace detail {

template <class Index>
CellLinks link_cells(const Cells& cells, Id point_count) {
  Array<Index> points = copy(cells.connectivity.as<Index>());
  Array<Id> owners(points.size());
  const CellsView<Index> view = cells.read<Index>(this_device());
  Id* owner = write(owners);
  for_each("cell of each corner", cells.count, [=] SLUICE_WORKLET(Id cell) {
    for (Id n = 0; n < view.size(cell); ++n) owner[view.first(cell) + n] = cell;
  });
  sort_by_key(points, owners);
  return {lower_bounds(points, counting(point_count + 1)), owners};
}

template <class Worklet>
void for_each_grid_point(const Kernel& kernel, const MdIndex<3>& points, const Worklet& worklet) {
  MdIndex<3> cells{};
  for (int axis = 0; axis < 3; ++axis) cells[axis] = std::max<Id>(points[axis] - 1, 1);
  for_each_3d(kernel, points, [=] SLUICE_WORKLET(Id i, Id j, Id k, Id point) {
    Id around[8];
    Id count = 0;
    for (Id z = std::max<Id>(k - 1, 0); z <= k && z < cells[2]; ++z) {
      for (Id y = std::max<Id>(j - 1, 0); y <= j && y < cells[1]; ++y) {
        for (Id x = std::max<Id>(i - 1, 0); x <= i && x < cells[0]; ++x) {
          around[count++] = x + cells[0] * (y + cells[1] * z);
        }
      }
    }
    worklet(point, IdSpan(around, count));
  });
}

}  // namespace detail

/// Each point's cells ascend. A cell that names a point twice is listed twice.
inline CellLinks link_cells(const Mesh& mesh) {
  return with_index_type(mesh.cells.index_type(), [&]<class Index>() {
    return detail::link_cells<Index>(mesh.cells, mesh.points.size() / 3);
  });
}

/// Calls `worklet(Id point, IdSpan cells)` for each point, with the cells that use it.
template <class Worklet>
void for_each_point(const Kernel& kernel, const CellLinks& links, const Worklet& worklet) {
  const Id* first = read(links.first);
  const Id* cells = read(links.cells);
  for_each(kernel, links.first.size() - 1, [=] SLUICE_WORKLET(Id point) {
    worklet(point, IdSpan(cells + first[point], first[point + 1] - first[point]));
  });
}

/// The same for a grid or a mesh. A mesh is linked anew at each call.
template <class Worklet>
void for_each_point(const Kernel& kernel, const Geometry& geometry, const Worklet& worklet) {
  if (const Extent* extent = extent_of(geometry)) {
    return detail::for_each_grid_point(kernel, extent->size, worklet);
  }
  for_each_point(kernel, link_cells(std::get<Mesh>(geometry)), worklet);
}

}  // namespace sluice::SLUICE_DEVICE
