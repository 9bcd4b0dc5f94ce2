#pragma once

#include <sluice/algorithms/md_for_each.hpp>
#include <sluice/data/geometry.hpp>

namespace sluice {

/// A cell of any geometry as a worklet sees it: `cell[n]` is the id of its nth point, in VTK's
/// order.
class Cell {
 public:
  /// A cell of a mesh.
  template <class Index>
  SLUICE_FUNCTION Cell(const CellsView<Index>& cells, Id id)
      : id_(id),
        size_(cells.size(id)),
        type_(cells.type(id)),
        id_bytes_(sizeof(Index)),
        listed_(cells.points(id)) {}

  /// A cell of a grid. `strides` lead to the next point along each axis in which it is not flat.
  SLUICE_FUNCTION Cell(CellType type, int size, const std::array<Id, 3>& strides, Id id,
                       Id first_point)
      : id_(id), size_(size), type_(type), first_point_(first_point), strides_(strides) {}

  SLUICE_FUNCTION Id id() const { return id_; }
  SLUICE_FUNCTION CellType type() const { return type_; }
  SLUICE_FUNCTION Id size() const { return size_; }

  SLUICE_FUNCTION Id operator[](Id n) const {
    if (id_bytes_ == 4) return static_cast<const std::int32_t*>(listed_)[n];
    if (id_bytes_ == 8) return static_cast<const std::int64_t*>(listed_)[n];
    // These two go round a face, where a pixel and a voxel go row by row.
    if (type_ == CellType::quad || type_ == CellType::hexahedron) n ^= n >> 1 & 1;
    return first_point_ + (n & 1) * strides_[0] + (n >> 1 & 1) * strides_[1] +
           (n >> 2) * strides_[2];
  }

 private:
  Id id_;
  Id size_;
  CellType type_;
  int id_bytes_ = 0;
  const void* listed_ = nullptr;
  Id first_point_ = 0;
  std::array<Id, 3> strides_{};
};

}  // namespace sluice

namespace sluice::SLUICE_DEVICE {
namespace detail {

template <class Worklet>
void for_each_grid_cell(const Kernel& kernel, const Extent& extent, CellType type,
                        const Worklet& worklet) {
  if (extent.point_count() == 0) return;
  const MdIndex<3> step{1, extent.size[0], extent.size[0] * extent.size[1]};
  MdIndex<3> cells{1, 1, 1};
  MdIndex<3> strides{};
  int dimension = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (extent.size[axis] == 1) continue;
    cells[axis] = extent.size[axis] - 1;
    strides[dimension++] = step[axis];
  }
  for_each_3d(kernel, cells, [=] SLUICE_WORKLET(Id i, Id j, Id k, Id cell) {
    worklet(Cell(type, 1 << dimension, strides, cell, i + j * step[1] + k * step[2]));
  });
}

template <class Index, class Worklet>
void for_each_mesh_cell(const Kernel& kernel, const Cells& cells, const Worklet& worklet) {
  const CellsView<Index> view = cells.read<Index>(this_device());
  for_each(kernel, cells.count, [=] SLUICE_WORKLET(Id cell) { worklet(Cell(view, cell)); });
}

}  // namespace detail

/// Calls `worklet(const Cell&)` for each cell of a grid or a mesh.
template <class Worklet>
void for_each_cell(const Kernel& kernel, const Geometry& geometry, const Worklet& worklet) {
  if (const Extent* extent = extent_of(geometry)) {
    return detail::for_each_grid_cell(kernel, *extent, cell_type_of_grid(geometry), worklet);
  }
  const Cells& cells = std::get<Mesh>(geometry).cells;
  with_index_type(cells.index_type(), [&]<class Index>() {
    detail::for_each_mesh_cell<Index>(kernel, cells, worklet);
  });
}

}  // namespace sluice::SLUICE_DEVICE
