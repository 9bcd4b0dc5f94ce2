#include <sluice/algorithms/queries.hpp>
#include <sluice/filters/common/move_points.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

SLUICE_FUNCTION CellType unboxed(CellType type) {
  if (type == CellType::pixel) return CellType::quad;
  return type == CellType::voxel ? CellType::hexahedron : type;
}

bool has_boxes(const Cells& cells) {
  if (cells.is_uniform()) return unboxed(cells.uniform_type) != cells.uniform_type;
  return any_of(cells.types, [] SLUICE_WORKLET(std::uint8_t type) {
    return static_cast<CellType>(type) == CellType::pixel ||
           static_cast<CellType>(type) == CellType::voxel;
  });
}

template <class Index>
Cells unbox(const Cells& cells) {
  const CellsView<Index> view = cells.read<Index>(this_device());
  Cells result = cells;
  result.connectivity = Array<Index>(cells.connectivity.size());
  result.types = Array<std::uint8_t>(cells.types.size());
  result.uniform_type = unboxed(cells.uniform_type);
  Index* ids = write(result.connectivity.as<Index>());
  std::uint8_t* types = write(result.types);
  for_each("boxes to hexahedra", cells.count, [=] SLUICE_WORKLET(Id cell) {
    const CellType type = unboxed(view.type(cell));
    if (types != nullptr) types[cell] = static_cast<std::uint8_t>(type);
    // A box counts its corners row by row, and the others go round a face.
    const Id swaps = type != view.type(cell) ? 1 : 0;
    for (Id n = 0, first = view.first(cell), size = view.size(cell); n < size; ++n) {
      ids[first + n] = view.connectivity[first + (n ^ (n >> 1 & swaps))];
    }
  });
  return result;
}

}  // namespace

Cells without_boxes(const Cells& cells) {
  if (!has_boxes(cells)) return cells;
  return with_index_type(cells.index_type(), [&]<class Index>() { return unbox<Index>(cells); });
}

}  // namespace sluice::SLUICE_DEVICE
