#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/monitor.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/data/explicit_mesh.hpp>
#include <sluice/data/host_arrays.hpp>

#include <fmt/format.h>

#include <vector>

namespace sluice {
namespace {

using GridIndex = std::array<Id, 3>;

/// Calls `visit(number, index)` for each place in a box of that size.
template <class Visit>
void for_each_place(const GridIndex& size, const Visit& visit) {
  for_each_chunk("spell out grid", size[0] * size[1] * size[2], [&](Id begin, Id end) {
    GridIndex index{begin % size[0], begin / size[0] % size[1], begin / size[0] / size[1]};
    for (Id number = begin; number < end; ++number) {
      visit(number, index);
      for (int axis = 0; axis < 3 && ++index[axis] == size[axis]; ++axis) index[axis] = 0;
    }
  });
}

template <class Real, class Position>
AnyArray grid_points(const Extent& extent, const Position& position) {
  Array<Real> points(3 * extent.point_count());
  Real* target = points.write(cpu());
  for_each_place(extent.size, [&](Id point, const GridIndex& index) {
    const auto coordinates = position(index);
    for (int axis = 0; axis < 3; ++axis) {
      target[3 * point + axis] = static_cast<Real>(coordinates[axis]);
    }
  });
  return points;
}

/// How far each corner's point id lies from the first corner's.
std::vector<Id> corner_steps(const Extent& extent, CellType type) {
  std::vector<Id> steps{0};
  Id stride = 1;
  for (const Id points : extent.size) {
    const std::size_t corners = steps.size();
    for (std::size_t corner = 0; points > 1 && corner < corners; ++corner) {
      steps.push_back(steps[corner] + stride);
    }
    stride *= points;
  }
  if (type == CellType::quad || type == CellType::hexahedron) {
    for (std::size_t face = 0; face < steps.size(); face += 4) {
      std::swap(steps[face + 2], steps[face + 3]);
    }
  }
  return steps;
}

Cells grid_cells(const Extent& extent, CellType type) {
  if (extent.cell_count() == 0) return {};
  const std::vector<Id> steps = corner_steps(extent, type);
  const int corners = static_cast<int>(steps.size());
  const Id id_count = extent.cell_count() * corners;
  GridIndex size = extent.size;
  for (Id& cells : size) cells = std::max<Id>(cells - 1, 1);
  return with_index_type(index_type_for(id_count), [&]<class Index>() {
    Array<Index> ids(id_count);
    Index* target = ids.write(cpu());
    for_each_place(size, [&](Id cell, const GridIndex& at) {
      const Id first = at[0] + extent.size[0] * (at[1] + extent.size[1] * at[2]);
      for (int corner = 0; corner < corners; ++corner) {
        target[cell * corners + corner] = static_cast<Index>(first + steps[corner]);
      }
    });
    return Cells::uniform(type, corners, ids);
  });
}

SurfacePart part_for(CellType type) {
  if (type == CellType::pixel) return SurfacePart::polygons;
  if (const auto part = surface_part_of(type)) return *part;
  throw Error(fmt::format("a surface cannot hold a {} cell", info_of(type).name));
}

Field in_order(const Field& field, std::span<const Id> new_to_old) {
  const std::size_t width = field.components * size_of(field.values.type());
  const AnyArray values(field.values.type(), field.values.size());
  const std::byte* source = field.values.bytes().read(cpu());
  std::byte* target = bytes_for_writing(values);
  for (const Id old : new_to_old) target = std::copy_n(source + old * width, width, target);
  return field.with_values(values);
}

template <class Index>
void reorder_as_surface(Cells& cells, Fields& fields) {
  const CellsView<Index> view = cells.read<Index>(cpu());
  std::array<std::vector<Id>, 4> members;
  for (Id cell = 0; cell < cells.count; ++cell) {
    members[static_cast<int>(part_for(view.type(cell)))].push_back(cell);
  }
  std::vector<Id> new_to_old;
  std::array<Cells, 4> parts;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    check_cancelled();
    std::vector<Index> offsets{0};
    std::vector<Index> ids;
    for (const Id cell : members[part]) {
      ids.insert(ids.end(), view.points(cell), view.points(cell) + view.size(cell));
      if (view.type(cell) == CellType::pixel) std::swap(ids.end()[-2], ids.back());
      offsets.push_back(static_cast<Index>(ids.size()));
      new_to_old.push_back(cell);
    }
    parts[part] =
        with_connectivity(lay_out_cells(surface_parts[part], Array<Index>::copy_of(offsets)),
                          Array<Index>::copy_of(ids));
  }
  cells = surface_cells(parts);
  for (Field& field : fields) field = in_order(field, new_to_old);
}

}  // namespace

Extent extent_between(const int* bounds) {
  Extent extent;
  for (int axis = 0; axis < 3; ++axis) {
    extent.first[axis] = bounds[2 * axis];
    extent.size[axis] = std::max<Id>(Id{bounds[2 * axis + 1]} - bounds[2 * axis] + 1, 0);
  }
  return extent;
}

AnyArray explicit_points(const Geometry& geometry, std::optional<ValueType> image_type) {
  if (const auto* mesh = std::get_if<Mesh>(&geometry)) return mesh->points;
  if (const auto* grid = std::get_if<CurvilinearGrid>(&geometry)) return grid->points;
  const bool is_chosen = image_type && std::holds_alternative<Image>(geometry);
  return with_real_type(is_chosen ? *image_type : point_type_of(geometry), [&]<class Real>() {
    if (const auto* image = std::get_if<Image>(&geometry)) {
      return grid_points<Real>(image->extent, [&](const GridIndex& at) {
        return image->position(
            {static_cast<double>(at[0]), static_cast<double>(at[1]), static_cast<double>(at[2])});
      });
    }
    const auto& grid = std::get<RectilinearGrid>(geometry);
    const auto along = [&](int axis) { return grid.coordinates[axis].as<Real>().read(cpu()); };
    return grid_points<Real>(grid.extent,
                             [x = along(0), y = along(1), z = along(2)](const GridIndex& at) {
                               return std::array{x[at[0]], y[at[1]], z[at[2]]};
                             });
  });
}

Mesh explicit_mesh(const Geometry& geometry) {
  if (const auto* mesh = std::get_if<Mesh>(&geometry)) return *mesh;
  return {explicit_points(geometry), grid_cells(*extent_of(geometry), cell_type_of_grid(geometry))};
}

Dataset as_surface(const Dataset& dataset) {
  if (extent_of(dataset.geometry) != nullptr) part_for(cell_type_of_grid(dataset.geometry));
  Dataset surface = dataset;
  Mesh mesh = explicit_mesh(dataset.geometry);
  Cells& cells = mesh.cells;
  const bool is_in_order =
      mesh.is_surface || cells.count == 0 ||
      (cells.is_uniform() &&
       cell_type_in(part_for(cells.uniform_type), cells.uniform_size) == cells.uniform_type);
  if (!is_in_order) {
    with_index_type(cells.index_type(),
                    [&]<class Index>() { reorder_as_surface<Index>(cells, surface.cell_fields); });
  }
  mesh.is_surface = true;
  surface.geometry = mesh;
  return surface;
}

}  // namespace sluice
