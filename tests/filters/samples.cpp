#include "filters/samples.hpp"

#include <sluice/data/cell_shape.hpp>
#include <sluice/filters/common/vector.hpp>

#include <map>
#include <numeric>
#include <random>
#include <set>

namespace sluice::testing {
namespace {

std::array<Id, 3> index_of(Id point, const Extent& extent) {
  return {point % extent.size[0], point / extent.size[0] % extent.size[1],
          point / extent.size[0] / extent.size[1]};
}

std::vector<double> lattice_points(const Extent& extent) {
  std::vector<double> points;
  for (Id point = 0; point < extent.point_count(); ++point) {
    for (const Id index : index_of(point, extent)) points.push_back(static_cast<double>(index));
  }
  return points;
}

AnyArray counting(ValueType type, Id count) {
  std::vector<double> values(count);
  std::iota(values.begin(), values.end(), 0);
  return array_as(type, values);
}

Cell polyhedron(const std::vector<Id>& hexahedron, unsigned reversed_faces) {
  Cell cell{CellType::polyhedron, hexahedron};
  for (const std::vector<int>& corners : shape_of(CellType::hexahedron)->faces) {
    std::vector<Id>& face = cell.faces.emplace_back();
    for (const int corner : corners) face.push_back(hexahedron[corner]);
    if ((reversed_faces >> (cell.faces.size() - 1) & 1) != 0) std::ranges::reverse(face);
  }
  return cell;
}

}  // namespace

std::vector<double> random_levels(Id count, int levels, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<double> values(count);
  for (double& value : values) value = static_cast<double>(random() % levels);
  return values;
}

Dataset with_field(Geometry geometry, ValueType type, const std::vector<double>& values) {
  Dataset dataset{std::move(geometry)};
  dataset.point_fields = {{"f", array_as(type, values), 1, Role::scalars},
                          {"point id", counting(ValueType::int32, dataset.point_count())}};
  dataset.cell_fields = {{"cell id", counting(ValueType::int32, dataset.cell_count())}};
  return dataset;
}

std::vector<double> with_boundary(std::vector<double> values, const Extent& extent, double value) {
  for (Id point = 0; point < extent.point_count(); ++point) {
    const auto index = index_of(point, extent);
    for (int axis = 0; axis < 3; ++axis) {
      if (index[axis] == 0 || index[axis] == extent.size[axis] - 1) values[point] = value;
    }
  }
  return values;
}

Mesh mixed_mesh(const Extent& extent, unsigned seed) {
  const auto [nx, ny, nz] = extent.size;
  std::mt19937 random(seed);
  // Wedges fill whole columns, so that their triangles meet triangles.
  const std::vector<double> column_kinds = random_levels(nx * ny, 3, seed);
  std::vector<Cell> cells;
  for (Id point = 0; point < extent.point_count(); ++point) {
    const auto [i, j, k] = index_of(point, extent);
    if (i == nx - 1 || j == ny - 1 || k == nz - 1) continue;
    std::vector<Id> p{point, point + 1, point + nx + 1, point + nx};
    for (int corner = 0; corner < 4; ++corner) p.push_back(p[corner] + nx * ny);
    if (random() % 2 == 0) std::rotate(p.begin(), p.begin() + 4, p.end());
    const unsigned kind = random() % 4;
    if (column_kinds[i + nx * j] == 0) {
      cells.push_back({CellType::wedge, {p[0], p[1], p[2], p[4], p[5], p[6]}});
      cells.push_back({CellType::wedge, {p[0], p[2], p[3], p[4], p[6], p[7]}});
    } else if (kind == 0) {
      cells.push_back({CellType::hexahedron, p});
    } else if (kind == 1) {
      cells.push_back({CellType::voxel, {p[0], p[1], p[3], p[2], p[4], p[5], p[7], p[6]}});
    } else {
      cells.push_back(polyhedron(p, kind == 2 ? 0 : random()));
    }
  }
  return make_mesh(lattice_points(extent), cells,
                   seed % 2 == 0 ? ValueType::int32 : ValueType::int64);
}

std::vector<Geometry> every_grid_kind(const Extent& extent) {
  const auto axis = [&](int index) { return counting(ValueType::float32, extent.size[index]); };
  return {Image{extent}, RectilinearGrid{extent, {axis(0), axis(1), axis(2)}},
          CurvilinearGrid{extent, array_as(ValueType::float32, lattice_points(extent))}};
}

SurfaceMeasures measure_surface(const Dataset& surface) {
  const PointReader points(std::get<Mesh>(surface.geometry).points, cpu());
  SurfaceMeasures measures;
  std::map<std::pair<Id, Id>, int> balance;
  std::vector<bool> is_used(surface.point_count());
  for (const Cell& cell : cells_of(surface)) {
    const std::vector<Id>& ids = cell.points;
    for (const Id id : ids) is_used.at(id) = true;
    measures.collapsed_cells += std::set(ids.begin(), ids.end()).size() < ids.size() ? 1 : 0;
    if (cell.type == CellType::line) {
      const Vector step = points[ids[1]] - points[ids[0]];
      measures.length += std::sqrt(dot(step, step));
    }
    if (cell.type != CellType::triangle) continue;
    for (int corner = 0; corner < 3; ++corner) {
      const Id next = ids[(corner + 1) % 3];
      balance[std::minmax(ids[corner], next)] += ids[corner] < next ? 1 : -1;
    }
    const Vector area =
        cross(points[ids[1]] - points[ids[0]], points[ids[2]] - points[ids[0]]) * 0.5;
    measures.area += std::sqrt(dot(area, area));
    measures.volume += dot(points[ids[0]] - points[0], area) / 3;
    measures.facing = {measures.facing[0] + area.x, measures.facing[1] + area.y,
                       measures.facing[2] + area.z};
  }
  for (const auto& [edge, count] : balance) measures.unmatched_edges += std::abs(count);
  measures.unused_points = std::ranges::count(is_used, false);
  return measures;
}

}  // namespace sluice::testing
