#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/grid_cells.hpp>

namespace sluice::io {
namespace {

CellType changed(CellType type, std::span<const Retyping> changes) {
  const auto change = std::ranges::find(changes, type, &Retyping::from);
  return change == changes.end() ? type : change->to;
}

template <class Index>
void reorder(const Cells& cells, std::span<const Retyping> changes, Id begin, Id end, Index* ids) {
  const CellsView<Index> view = cells.read<Index>(cpu());
  if (ids != view.connectivity) std::copy(view.connectivity + begin, view.connectivity + end, ids);
  Id cell = cells.is_uniform() ? begin / cells.uniform_size
                               : std::upper_bound(view.offsets, view.offsets + cells.count, begin) -
                                     view.offsets - 1;
  for (; cell < cells.count && view.first(cell) < end; ++cell) {
    if (changed(view.type(cell), changes) == view.type(cell)) continue;
    // The last two corners of each face of four change places.
    for (Id at = view.first(cell) + 2; at < view.first(cell + 1); at += 4) {
      const std::array pair{view.connectivity[at], view.connectivity[at + 1]};
      if (at >= begin && at < end) ids[at - begin] = pair[1];
      if (at + 1 >= begin && at + 1 < end) ids[at + 1 - begin] = pair[0];
    }
  }
}

}  // namespace

std::vector<Retyping> general_types_for(const Cells& cells) {
  std::vector<Retyping> changes{{CellType::voxel, CellType::hexahedron},
                                {CellType::pixel, CellType::quad}};
  std::erase_if(changes, [&](const Retyping& change) { return !has_cell_of(cells, change.from); });
  return changes;
}

Cells with_types(Cells cells, std::span<const Retyping> changes) {
  cells.uniform_type = changed(cells.uniform_type, changes);
  if (cells.is_uniform()) return cells;
  cells.types = Array<std::uint8_t>::copy_of(cells.types.host());
  for (std::uint8_t& type : cells.types.host_for_writing()) {
    type = static_cast<std::uint8_t>(changed(CellType{type}, changes));
  }
  return cells;
}

void reorder_corners(const Cells& cells, std::span<const Retyping> changes, Id begin, Id end,
                     void* target) {
  with_index_type(cells.index_type(), [&]<class Index>() {
    reorder(cells, changes, begin, end, static_cast<Index*>(target));
  });
}

Cells retyped(const Cells& cells, std::span<const Retyping> changes) {
  if (changes.empty()) return cells;
  Cells result = with_types(cells, changes);
  result.connectivity = AnyArray(cells.index_type(), cells.connectivity.size());
  std::byte* ids = bytes_for_writing(result.connectivity);
  for_each_chunk("reorder corners", cells.connectivity.size(), [&](Id begin, Id end) {
    reorder_corners(cells, changes, begin, end, ids + begin * size_of(cells.index_type()));
  });
  return result;
}

}  // namespace sluice::io
