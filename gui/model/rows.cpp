#include <sluice/dataflow/names.hpp>
#include <sluice/gui/model/rows.hpp>
#include <sluice/render/colouring.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sluice::gui {
namespace {

double real_at(const AnyArray& values, Id index) {
  return static_cast<double>(values.value_at(index));
}

std::array<Id, 3> indices_of(Id id, const std::array<Id, 3>& size) {
  return {id % size[0], id / size[0] % size[1], id / (size[0] * size[1])};
}

Id first_of_cell(const Cells& cells, Id cell) {
  return cells.is_uniform() ? cell * cells.uniform_size
                            : static_cast<Id>(cells.offsets.value_at(cell));
}

std::string cell_points_text(const Geometry& geometry, Id cell) {
  constexpr Id most_shown = 27;
  std::vector<Id> ids = points_of_cell(geometry, cell, most_shown + 1);
  const bool has_more = std::ssize(ids) > most_shown;
  if (has_more) ids.pop_back();
  return fmt::format("{}{}", fmt::join(ids, " "), has_more ? " …" : "");
}

}  // namespace

Vector position_of(const Geometry& geometry, Id point) {
  const auto stored = [&](const AnyArray& points) {
    return Vector{real_at(points, 3 * point), real_at(points, 3 * point + 1),
                  real_at(points, 3 * point + 2)};
  };
  if (const auto* mesh = std::get_if<Mesh>(&geometry)) return stored(mesh->points);
  if (const auto* grid = std::get_if<CurvilinearGrid>(&geometry)) return stored(grid->points);
  const auto [i, j, k] = indices_of(point, extent_of(geometry)->size);
  if (const auto* image = std::get_if<Image>(&geometry)) {
    return render::to_vector(image->position({1.0 * i, 1.0 * j, 1.0 * k}));
  }
  const auto& axes = std::get<RectilinearGrid>(geometry).coordinates;
  return {real_at(axes[0], i), real_at(axes[1], j), real_at(axes[2], k)};
}

CellType type_of_cell(const Geometry& geometry, Id cell) {
  const auto* mesh = std::get_if<Mesh>(&geometry);
  if (mesh == nullptr) return cell_type_of_grid(geometry);
  const Cells& cells = mesh->cells;
  return cells.is_uniform() ? cells.uniform_type
                            : static_cast<CellType>(cells.types.value_at(cell));
}

std::vector<Id> points_of_cell(const Geometry& geometry, Id cell, Id most) {
  if (const auto* mesh = std::get_if<Mesh>(&geometry)) {
    std::vector<Id> ids;
    const Id end = first_of_cell(mesh->cells, cell + 1);
    for (Id at = first_of_cell(mesh->cells, cell); at < end && std::ssize(ids) < most; ++at) {
      ids.push_back(static_cast<Id>(mesh->cells.connectivity.value_at(at)));
    }
    return ids;
  }
  const auto& size = extent_of(geometry)->size;
  const auto cells_along = [&](int axis) { return std::max<Id>(size[axis] - 1, 1); };
  const auto [i, j, k] = indices_of(cell, {cells_along(0), cells_along(1), cells_along(2)});
  std::vector<Id> ids{i + size[0] * (j + size[1] * k)};
  Id stride = 1;
  for (const Id points : size) {
    for (std::size_t at = 0, before = ids.size(); points > 1 && at < before; ++at)
      ids.push_back(ids[at] + stride);
    stride *= points;
  }
  // Quads and hexahedra go round their faces.
  for (std::size_t at = 2; std::holds_alternative<CurvilinearGrid>(geometry) && at < ids.size();
       at += 4) {
    std::swap(ids[at], ids[at + 1]);
  }
  return ids;
}

Rows::Rows(const Table& table) : count(table.row_count()) {
  add(table.columns);
}

Rows::Rows(const Dataset& dataset, Association association) {
  const Geometry& geometry = dataset.geometry;
  if (association == Association::point) {
    count = dataset.point_count();
    const ValueType type = point_type_of(geometry);
    for (const auto& [name, axis] :
         {std::pair("x", &Vector::x), {"y", &Vector::y}, {"z", &Vector::z}}) {
      const auto text = [geometry, type, axis](Id row) {
        const double value = position_of(geometry, row).*axis;
        return format_number(type == ValueType::float32 ? static_cast<float>(value) : value, type);
      };
      columns.push_back({"position", name, text, type == ValueType::float32 ? 12 : 21});
    }
  } else {
    count = dataset.cell_count();
    columns.push_back(
        {"type", "type",
         [geometry](Id row) { return std::string(info_of(type_of_cell(geometry, row)).name); },
         18});
    columns.push_back(
        {"points", "points", [geometry](Id row) { return cell_points_text(geometry, row); },
         count == 0 ? 8 : std::clamp<int>(cell_points_text(geometry, count - 1).size(), 12, 60)});
  }
  add(dataset.fields(association));
}

void Rows::add(const Fields& fields) {
  constexpr int most_components = 1000;
  for (const Field& original : fields) {
    const auto field = std::make_shared<const Field>(original);
    const ValueType type = field->values.type();
    for (int component = 0; component < std::min(field->components, most_components); ++component) {
      const auto text = [field, type, component](Id row) {
        const Number value = field->values.value_at(row * field->components + component);
        return field->holds_strings() ? printable(field->strings->at(static_cast<Id>(value)))
                                      : format_number(value, type);
      };
      const std::string part =
          field->components > 1 ? ' ' + render::component_name(*field, component) : "";
      const bool is_long = type == ValueType::float64 || field->holds_strings();
      columns.push_back(
          {printable(field->name), printable(field->name + part), text, is_long ? 21 : 12});
    }
  }
}

}  // namespace sluice::gui
