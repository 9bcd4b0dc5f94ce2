#include <sluice/algorithms/monitor.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/surfaces/faces.hpp>

#include <fmt/format.h>

#include <cmath>

namespace sluice::io {
namespace {

using Flat = std::array<double, 2>;

/// The polygon as seen along the axis nearest its normal, from the side where it turns left.
std::vector<Flat> flatten(std::span<const Id> ids, const double* points) {
  std::array<double, 3> normal{};
  for (std::size_t corner = 0; corner < ids.size(); ++corner) {
    const double* a = points + 3 * ids[corner];
    const double* b = points + 3 * ids[(corner + 1) % ids.size()];
    for (int axis = 0; axis < 3; ++axis) {
      const int u = (axis + 1) % 3;
      const int v = (axis + 2) % 3;
      normal[axis] += (a[u] - b[u]) * (a[v] + b[v] - 2 * points[3 * ids[0] + v]);
    }
  }
  const auto axis =
      std::ranges::max_element(normal, {}, [](double part) { return std::abs(part); }) -
      normal.begin();
  std::vector<Flat> flat;
  flat.reserve(ids.size());
  for (const Id id : ids) {
    flat.push_back({points[3 * id + (axis + 1) % 3],
                    std::copysign(1.0, normal[axis]) * points[3 * id + (axis + 2) % 3]});
  }
  return flat;
}

double turn(const Flat& a, const Flat& b, const Flat& c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/// Cuts off one ear after another. Only corners that turn right can lie within an ear, so a convex
/// polygon takes linear time. One that crosses itself runs out of ears, and ends as a fan.
void clip_ears(std::span<const Id> ids, const double* points, FunctionRef<void(Id, Id, Id)> emit) {
  const std::vector<Flat> flat = flatten(ids, points);
  const std::size_t size = ids.size();
  std::vector<std::size_t> next(size);
  std::vector<std::size_t> dents;
  for (std::size_t corner = 0; corner < size; ++corner) {
    next[corner] = (corner + 1) % size;
    if (turn(flat[(corner + size - 1) % size], flat[corner], flat[next[corner]]) < 0) {
      dents.push_back(corner);
    }
  }
  const auto is_ear = [&](const Flat& a, const Flat& b, const Flat& c) {
    return turn(a, b, c) > 0 && std::ranges::none_of(dents, [&](std::size_t dent) {
             const Flat& p = flat[dent];
             return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
                    turn(c, a, p) >= 0;
           });
  };
  std::size_t misses = 0;
  for (std::size_t a = 0, left = size; left >= 3;) {
    if (!dents.empty()) check_cancelled();
    const std::size_t b = next[a];
    const std::size_t c = next[b];
    const bool has_ears = misses <= left;
    if (has_ears && !is_ear(flat[a], flat[b], flat[c])) {
      a = b;
      ++misses;
      continue;
    }
    emit(ids[a], ids[b], ids[c]);
    next[a] = c;
    --left;
    if (has_ears) misses = 0;
  }
}

}  // namespace

Faces faces_of(const Mesh& surface, FaceShapes shapes) {
  const auto lists = surface_lists(surface.cells);
  const IdLists& polygons = lists[static_cast<int>(SurfacePart::polygons)];
  const bool keeps_polygons = shapes == FaceShapes::polygons;
  const bool are_triangles =
      surface.cells.is_uniform() && surface.cells.uniform_type == CellType::triangle;
  if (polygons.count() == surface.cells.count && (keeps_polygons || are_triangles)) {
    return {polygons};
  }

  const auto points = converted(keeps_polygons ? AnyArray() : surface.points, ValueType::float64);
  const double* positions = points.as<double>().read(cpu());
  Faces faces;
  std::vector<Id> offsets{0};
  std::vector<Id> ids;
  Id cell = lists[0].count() + lists[1].count();
  const auto add_face = [&](std::span<const Id> corners) {
    ids.insert(ids.end(), corners.begin(), corners.end());
    offsets.push_back(std::ssize(ids));
    faces.cells.push_back(cell);
  };
  const auto add_triangle = [&](Id a, Id b, Id c) { add_face(std::array{a, b, c}); };
  for (const SurfacePart part : {SurfacePart::polygons, SurfacePart::strips}) {
    const IdLists& list = lists[static_cast<int>(part)];
    const IdView first(list.offsets);
    const auto wide_ids = converted(list.ids, ValueType::int64).as<Id>();
    const auto all = wide_ids.host();
    for (Id index = 0; index < list.count(); ++index, ++cell) {
      if (index % 4096 == 0) check_cancelled();
      const auto own = all.subspan(first[index], first[index + 1] - first[index]);
      if (part == SurfacePart::strips) {
        for (std::size_t at = 0; at + 2 < own.size(); ++at) {
          add_triangle(own[at + at % 2], own[at + 1 - at % 2], own[at + 2]);
        }
      } else if (keeps_polygons || own.size() == 3) {
        add_face(own);
      } else if (own.size() > 3) {
        clip_ears(own, positions, add_triangle);
      }
    }
  }
  faces.points = {Array<Id>::copy_of(offsets), Array<Id>::copy_of(ids)};
  return faces;
}

std::vector<std::string> cells_without_area(const Mesh& surface) {
  const Cells& cells = surface.cells;
  std::array<Id, 4> counts{};
  const auto count_of = [&](CellType type) -> Id& {
    return counts[static_cast<int>(surface_part_of(type).value_or(SurfacePart::polygons))];
  };
  if (cells.is_uniform()) count_of(cells.uniform_type) = cells.count;
  for (const std::uint8_t type : cells.types.host()) ++count_of(CellType{type});
  std::vector<std::string> things;
  if (counts[0] > 0) things.push_back(fmt::format("{} vertices", counts[0]));
  if (counts[1] > 0) things.push_back(fmt::format("{} lines", counts[1]));
  return things;
}

void add_names(std::vector<std::string>& names, const Fields& fields) {
  for (const Field& field : fields) names.push_back(fmt::format("'{}'", field.name));
}

}  // namespace sluice::io
