#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/error.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/data/validate.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <mutex>
#include <set>

namespace sluice {
namespace {

template <class... Arguments>
void require(bool holds, fmt::format_string<Arguments...> fault, Arguments&&... arguments) {
  if (!holds) throw Error(fmt::format(fault, std::forward<Arguments>(arguments)...));
}

/// The lowest index that is faulty, so that the message does not depend on the threads.
template <class IsFaulty>
std::optional<Id> first_fault(Id size, const IsFaulty& is_faulty) {
  std::mutex mutex;
  std::optional<Id> first;
  for_each_chunk({"validate", Id{1} << 15}, size, [&](Id begin, Id end) {
    int found = 0;
    for (Id index = begin; index < end; ++index) found |= is_faulty(index);
    if (found == 0) return;
    while (!is_faulty(begin)) ++begin;
    const std::scoped_lock lock(mutex);
    first = std::min(begin, first.value_or(begin));
  });
  return first;
}

/// The position of the first id that is not below `limit`.
std::optional<Id> first_beyond(const AnyArray& ids, Id limit) {
  return with_index_type(ids.type(), [&]<class Index>() {
    using Unsigned = std::make_unsigned_t<Index>;
    const Index* id = ids.as<Index>().read(cpu());
    const auto bound = static_cast<Unsigned>(
        std::min<std::uint64_t>(limit, std::uint64_t{std::numeric_limits<Index>::max()} + 1));
    return first_fault(ids.size(), [=](Id at) { return static_cast<Unsigned>(id[at]) >= bound; });
  });
}

bool is_id_type(ValueType type) {
  return type == ValueType::int32 || type == ValueType::int64;
}

bool takes_size(CellType type, Id size) {
  const CellTypeInfo* info = find_cell_type(static_cast<int>(type));
  if (info == nullptr) return false;
  if (type == CellType::empty) return true;
  if (!info->takes_more_points) return size == info->points;
  return size >= info->points || surface_part_of(type).has_value();
}

void check_shape(Id cell, CellType type, Id size) {
  const CellTypeInfo* info = find_cell_type(static_cast<int>(type));
  require(info != nullptr, "cell {} has the unknown type {}", cell, static_cast<int>(type));
  require(takes_size(type, size), "cell {} is a {} with {} points, but that has {}{}", cell,
          info->name, size, info->takes_more_points ? "at least " : "", info->points);
}

void check_layout(const Cells& cells) {
  require(is_id_type(cells.index_type()), "point ids are {}", name_of(cells.index_type()));
  if (cells.is_uniform()) {
    require(cells.offsets.empty(), "cells have offsets but no types");
  } else {
    require(cells.offsets.type() == cells.index_type(), "offsets and point ids differ in type");
    require(cells.types.size() == cells.count && cells.offsets.size() == cells.count + 1,
            "{} cells have {} types and {} offsets", cells.count, cells.types.size(),
            cells.offsets.size());
    check_offsets(cells.offsets, "cell");
  }
  require(connectivity_size(cells) == cells.connectivity.size(),
          "the cells need {} point ids, but there are {}", connectivity_size(cells),
          cells.connectivity.size());
}

template <class Index>
void check_faces(const Cells& cells, const CellsView<Index>& view) {
  const PolyhedronFaces& faces = cells.faces;
  if (!faces.empty()) {
    require(faces.first_face.size() == cells.count + 1, "faces are listed for {} of {} cells",
            faces.first_face.size() - 1, cells.count);
    check_offsets(faces.first_face, "polyhedron");
    check_offsets(faces.first_point, "face");
    require(faces.first_face.host().back() == faces.first_point.size() - 1 &&
                faces.first_point.host().back() == faces.point_ids.size(),
            "the polyhedra's offsets do not match their faces");
  } else if (cells.is_uniform() && cells.uniform_type != CellType::polyhedron) {
    return;
  }
  const Id* first_face = faces.first_face.read(cpu());
  const Id* first_point = faces.first_point.read(cpu());
  const Id* face_points = faces.point_ids.read(cpu());
  const auto has_faces = [&](Id cell) {
    return first_face != nullptr && first_face[cell + 1] > first_face[cell];
  };
  if (const auto cell = first_fault(cells.count, [&](Id at) {
        return has_faces(at) != (view.type(at) == CellType::polyhedron);
      })) {
    require(has_faces(*cell), "cell {} is a polyhedron without faces", *cell);
    throw Error(fmt::format("cell {} has faces but is no polyhedron", *cell));
  }
  if (faces.empty()) return;
  const auto stray = first_fault(cells.count, [&](Id cell) {
    if (!has_faces(cell)) return false;
    std::vector<Id> own(view.points(cell), view.points(cell) + view.size(cell));
    std::ranges::sort(own);
    return !std::all_of(face_points + first_point[first_face[cell]],
                        face_points + first_point[first_face[cell + 1]],
                        [&](Id point) { return std::ranges::binary_search(own, point); });
  });
  require(!stray, "a face of cell {} uses a point that is not the cell's", stray.value_or(0));
}

template <class Index>
void check_cells(const Mesh& mesh) {
  const Cells& cells = mesh.cells;
  const CellsView<Index> view = cells.read<Index>(cpu());
  const Id distinct = cells.is_uniform() ? 1 : cells.count;
  if (const auto cell =
          first_fault(distinct, [&](Id at) { return !takes_size(view.type(at), view.size(at)); })) {
    check_shape(*cell, view.type(*cell), view.size(*cell));
  }
  const Id point_count = mesh.points.size() / 3;
  if (const auto at = first_beyond(cells.connectivity, point_count)) {
    const Id cell =
        cells.is_uniform()
            ? *at / cells.uniform_size
            : std::upper_bound(view.offsets, view.offsets + cells.count, *at) - view.offsets - 1;
    throw Error(fmt::format("cell {} uses point {} of {} points, which count from 0", cell,
                            view.connectivity[*at], point_count));
  }
  check_faces(cells, view);
  if (!mesh.is_surface) return;
  const auto misplaced = first_fault(distinct, [&](Id cell) {
    const auto part = surface_part_of(view.type(cell));
    return !part || (cell > 0 && part < surface_part_of(view.type(cell - 1)));
  });
  require(!misplaced, "cell {} breaks a surface's order: vertices, lines, polygons, strips",
          misplaced.value_or(0));
}

void check_points(const AnyArray& points) {
  require(is_floating(points.type()), "the points are {}", name_of(points.type()));
  require(points.size() % 3 == 0, "the points have {} coordinates, not 3 each", points.size());
}

void check(const Mesh& mesh) {
  check_points(mesh.points);
  check_layout(mesh.cells);
  if (mesh.cells.count == 0) return;
  with_index_type(mesh.cells.index_type(), [&]<class Index>() { check_cells<Index>(mesh); });
}

void check(const Image& image) {
  validate(image.extent);
  const auto is_finite = [](const auto& values) {
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
  };
  require(is_finite(image.origin) && is_finite(image.spacing) && is_finite(image.direction),
          "the image's origin, spacing or direction is not finite");
}

void check(const RectilinearGrid& grid) {
  validate(grid.extent);
  for (int axis = 0; axis < 3; ++axis) {
    const AnyArray& positions = grid.coordinates[axis];
    require(is_floating(positions.type()) && positions.type() == grid.coordinates[0].type(),
            "the coordinates are not all float32 or all float64");
    require(positions.size() == grid.extent.size[axis],
            "the grid has {} points along {}, but {} coordinates", grid.extent.size[axis],
            "xyz"[axis], positions.size());
  }
}

void check(const CurvilinearGrid& grid) {
  validate(grid.extent);
  check_points(grid.points);
  require(grid.points.size() / 3 == grid.extent.point_count(), "a grid of {} has {} points",
          fmt::format("{}", fmt::join(grid.extent.size, " x ")), grid.points.size() / 3);
}

void check_field(const Field& field) {
  require(field.components > 0 && field.values.size() % field.components == 0,
          "array '{}' has {} values in {} components", field.name, field.values.size(),
          field.components);
  require(field.component_names.empty() || std::ssize(field.component_names) == field.components,
          "array '{}' has {} names for {} components", field.name, field.component_names.size(),
          field.components);
  if (field.holds_strings()) {
    require(field.values.type() == ValueType::int32 &&
                !first_beyond(field.values, std::ssize(*field.strings)),
            "array '{}' refers to strings that it lacks", field.name);
  }
}

void check_fields(const Fields& fields, std::string_view kind, std::optional<Id> tuples) {
  std::set<std::string_view> names;
  for (const Field& field : fields) {
    check_field(field);
    require(names.insert(field.name).second, "two {} arrays are named '{}'", kind, field.name);
    if (!tuples) continue;
    require(field.tuple_count() == *tuples, "array '{}' has values for {} of {} {}s", field.name,
            field.tuple_count(), *tuples, kind);
    require(field.name != ghost::field_name ||
                (field.values.type() == ValueType::uint8 && field.components == 1),
            "{} is not one uint8 for each {}", field.name, kind);
  }
}

}  // namespace

void validate(const Extent& extent) {
  constexpr Id most_points = Id{1} << 48;
  Id points = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const Id size = extent.size[axis];
    const Id first = extent.first[axis];
    require(
        size >= 0 && size <= most_points / points && first >= -most_points && first <= most_points,
        "a grid cannot have {} points", fmt::format("{}", fmt::join(extent.size, " x ")));
    points *= std::max<Id>(size, 1);
  }
}

void validate(const Dataset& dataset) {
  std::visit([](const auto& geometry) { check(geometry); }, dataset.geometry);
  check_fields(dataset.point_fields, "point", dataset.point_count());
  check_fields(dataset.cell_fields, "cell", dataset.cell_count());
  check_fields(dataset.global_fields, "global", std::nullopt);
}

}  // namespace sluice
