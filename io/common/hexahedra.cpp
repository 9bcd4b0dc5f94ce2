#include <sluice/data/cell_lists.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/io/common/hexahedra.hpp>

#include <cmath>

namespace sluice::io {

bool has_higher_order_hexahedra(const Geometry& geometry) {
  const auto* mesh = std::get_if<Mesh>(&geometry);
  return mesh != nullptr && (has_cell_of(mesh->cells, CellType::lagrange_hexahedron) ||
                             has_cell_of(mesh->cells, CellType::bezier_hexahedron));
}

void renumber_old_hexahedra(Dataset& dataset) {
  if (!has_higher_order_hexahedra(dataset.geometry)) return;
  validate(dataset);
  const Cells& cells = std::get<Mesh>(dataset.geometry).cells;
  const Field* degrees = find_field(dataset.cell_fields, Role::higher_order_degrees);
  const bool has_degrees = degrees != nullptr && degrees->components == 3;
  with_index_type(cells.index_type(), [&]<class Index>() {
    const CellsView<Index> view = cells.read<Index>(cpu());
    Index* ids = cells.connectivity.as<Index>().write(cpu());
    for (Id cell = 0; cell < cells.count; ++cell) {
      const CellType type = view.type(cell);
      if (type != CellType::lagrange_hexahedron && type != CellType::bezier_hexahedron) continue;
      std::array<Id, 3> inner{};
      for (int axis = 0; axis < 3; ++axis) {
        const Number degree = has_degrees ? degrees->values.value_at(3 * cell + axis)
                                          : std::round(std::cbrt(view.size(cell))) - 1;
        inner[axis] = degree >= 1 && degree < view.size(cell) ? static_cast<Id>(degree) - 1 : 0;
      }
      const Id first = 8 + 4 * inner[0] + 4 * inner[1] + 2 * inner[2];
      if (first + 2 * inner[2] > view.size(cell)) continue;
      Index* edge = ids + view.first(cell) + first;
      std::swap_ranges(edge, edge + inner[2], edge + inner[2]);
    }
  });
}

}  // namespace sluice::io
