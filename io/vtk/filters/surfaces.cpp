#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/data/cell_lists.hpp>
#include <sluice/filters/common/edges.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/common/vector.hpp>
#include <sluice/filters/normals.hpp>
#include <sluice/filters/surface.hpp>
#include <sluice/io/vtk/filters/surfaces.hpp>

#include <fmt/format.h>

#include <utility>

namespace sluice::io {
namespace {

struct Box {
  Vector centre;
  /// A power of two, so that scaling rounds nothing.
  double size;
};

Box box_around(const AnyArray& coordinates) {
  const PointReader points(coordinates, cpu());
  Vector low = points[0];
  Vector high = low;
  for (Id id = 0; id < coordinates.size() / 3; ++id) {
    const auto [x, y, z] = points[id];
    if (!std::isfinite(x + y + z))
      throw Error(fmt::format("the surface has a point at ({}, {}, {})", x, y, z));
    low = {std::min(low.x, x), std::min(low.y, y), std::min(low.z, z)};
    high = {std::max(high.x, x), std::max(high.y, y), std::max(high.z, z)};
  }
  const Vector span = high - low;
  int exponent = 0;
  std::frexp(std::max({span.x, span.y, span.z}), &exponent);
  return {low + span * 0.5, std::ldexp(1.0, exponent)};
}

void move_points(Dataset& mesh, ValueType type, double factor, const Vector& shift) {
  AnyArray& coordinates = std::get<Mesh>(mesh.geometry).points;
  AnyArray moved(type, coordinates.size());
  const PointReader in(coordinates, cpu());
  const PointWriter out(moved, cpu());
  on_cpu::for_each("move points", mesh.point_count(),
                   [=](Id point) { out.set(point, in[point] * factor + shift); });
  coordinates = moved;
}

void renew_normals(Dataset& mesh) {
  const auto renew = [&](Fields Dataset::* member, bool of_points) {
    const Field* old = find_field(mesh.*member, Role::normals);
    if (old == nullptr) return;
    const Dataset fresh = normals(
        {mesh.geometry},
        {.point_normals = of_points, .cell_normals = !of_points, .consistent_normals = false});
    set_field(mesh.*member, old->with_values((fresh.*member).front().values));
  };
  renew(&Dataset::point_fields, true);
  renew(&Dataset::cell_fields, false);
}

Dataset reshape_in_unit_box(Dataset mesh, Reshape reshape) {
  if (mesh.cell_count() == 0) return mesh;
  const ValueType type = point_type_of(mesh.geometry);
  const Box box = box_around(std::get<Mesh>(mesh.geometry).points);
  move_points(mesh, ValueType::float64, 1 / box.size, box.centre * (-1 / box.size));
  mesh = reshape(mesh);
  move_points(mesh, type, box.size, box.centre);
  renew_normals(mesh);
  return mesh;
}

/// For each edge of some triangles, how many more of their sides run along it one way than back.
class Rim {
 public:
  explicit Rim(const Dataset& triangles)
      : edges_(on_cpu::find_edges<Id>(std::get<Mesh>(triangles.geometry))),
        view_(edges_.read(cpu())),
        surplus_(edges_.sides.size()) {
    for (Id side = 0; side < edges_.sides.size(); ++side)
      surplus_[view_.lowest[side]] += direction_of(side);
  }

  bool empty() const {
    return std::ranges::all_of(surplus_, [](int count) { return count == 0; });
  }

  /// Takes a triangle away if that shortens the rim.
  bool trim(Id triangle) {
    int on_rim = 0;
    for (Id side = 3 * triangle; side < 3 * triangle + 3; ++side)
      on_rim += surplus_[view_.lowest[side]] * direction_of(side) > 0 ? 1 : 0;
    if (on_rim < 2) return false;
    for (Id side = 3 * triangle; side < 3 * triangle + 3; ++side)
      surplus_[view_.lowest[side]] -= direction_of(side);
    return true;
  }

 private:
  int direction_of(Id side) const {
    const auto [from, to, cell] = view_.sides[side];
    return int{from < to} - int{to < from};
  }

  Edges<Id> edges_;
  Edges<Id>::View view_;
  std::vector<int> surplus_;
};

Dataset without_flaps(const Dataset& triangles) {
  Rim rim(triangles);
  if (rim.empty()) return triangles;
  std::vector<bool> is_dropped(triangles.cell_count());
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (Id triangle = 0; triangle < std::ssize(is_dropped); ++triangle) {
      if (!is_dropped[triangle] && rim.trim(triangle)) is_dropped[triangle] = has_changed = true;
    }
  }
  const BitField kept = on_cpu::pack_bits("kept triangles", triangles.cell_count(),
                                          [&](Id triangle) { return !is_dropped[triangle]; });
  return on_cpu::extract_cells(triangles, on_cpu::rank_bits(kept));
}

}  // namespace

Dataset reshape_surface(const Dataset& input, const FieldNames& carry, Reshape reshape) {
  Dataset mesh = surface(input, {.carry = carry});
  if (has_cell_of(std::get<Mesh>(mesh.geometry).cells, CellType::triangle_strip))
    mesh = surface(mesh, {.triangles = true});
  return reshape_in_unit_box(mesh, reshape);
}

Dataset collapse_edges(const Dataset& input, const FieldNames& carry, Reshape collapse) {
  const Dataset mesh = surface(input, {.triangles = true, .carry = carry});
  const Array<std::uint8_t> types = types_of(std::get<Mesh>(mesh.geometry).cells);
  for (const std::uint8_t type : types.host()) {
    if (static_cast<CellType>(type) != CellType::triangle)
      throw Error(fmt::format("only polygons can be decimated, and the surface has a {}",
                              find_cell_type(type)->name));
  }
  return reshape_in_unit_box(mesh, [&](const Dataset& triangles) {
    const Dataset fewer = collapse(triangles);
    return Rim(triangles).empty() ? without_flaps(fewer) : fewer;
  });
}

}  // namespace sluice::io
