#include "filters/solids.hpp"

#include <sluice/data/cell_shape.hpp>
#include <sluice/filters/generate.hpp>

#include "filters/samples.hpp"

#include <cmath>
#include <map>
#include <numeric>

namespace sluice::testing {

using Values = std::vector<double>;

Dataset one_cell(CellType type, const Values& points, int axis,
                 std::vector<std::vector<Id>> faces) {
  Cell cell{type, std::vector<Id>(points.size() / 3), std::move(faces)};
  std::iota(cell.points.begin(), cell.points.end(), 0);
  Values f;
  for (const Id point : cell.points) f.push_back(points[3 * point + axis]);
  return with_field(make_mesh(points, {cell}), ValueType::float64, f);
}

Values positions(const std::vector<LatticeNode>& nodes, std::size_t count,
                 const std::array<double, 3>& degrees) {
  Values points;
  for (const LatticeNode& node : std::span(nodes).first(count)) {
    points.insert(points.end(), {node.i / degrees[0], node.j / degrees[1], node.k / degrees[2]});
  }
  return points;
}

Values with_centres(Values points, const std::vector<std::vector<int>>& groups) {
  for (const std::vector<int>& group : groups) {
    for (int axis = 0; axis < 3; ++axis) {
      double sum = 0;
      for (const int point : group) sum += points[3 * point + axis];
      points.push_back(sum / static_cast<double>(group.size()));
    }
  }
  return points;
}

std::vector<Geometry> every_kind(const Extent& extent) {
  std::vector<Geometry> kinds = every_grid_kind(extent);
  kinds.emplace_back(mixed_mesh(extent, 1));
  const auto [nx, ny, nz] = extent.size;
  for (const auto cells : {GeneratedCells::hexahedra, GeneratedCells::tetrahedra})
    kinds.push_back(generate({.size = {nx, ny, nz}, .cells = cells}).geometry);
  return kinds;
}

Dataset with_noise(const Geometry& geometry, int levels) {
  return with_field(geometry, ValueType::float64,
                    random_levels(Dataset{geometry}.point_count(), levels, 1));
}

std::vector<Solid> every_solid() {
  using enum CellType;
  const Values tetrahedron_10 = positions(tetrahedron_nodes(2), 10, {2, 2, 2});
  const Values wedge_15 = positions(wedge_nodes(2, 2), 15, {2, 2, 2});
  const Values pyramid_13 =
      with_centres({0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, 0.5, 0.5, 1},
                   {{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 4}, {1, 4}, {2, 4}, {3, 4}});
  std::vector<Solid> solids{
      {quadratic_tetrahedron, tetrahedron_10, 0.5, 1, true},
      {quadratic_hexahedron, positions(hexahedron_nodes(2, 2, 2), 20, {2, 2, 2}), 1},
      {biquadratic_quadratic_hexahedron, positions(hexahedron_nodes(2, 2, 2), 24, {2, 2, 2}), 1},
      {triquadratic_hexahedron, positions(hexahedron_nodes(2, 2, 2), 27, {2, 2, 2}), 1},
      {quadratic_wedge, wedge_15, 0.5},
      {biquadratic_quadratic_wedge, positions(wedge_nodes(2, 2), 18, {2, 2, 2}), 0.5},
      {quadratic_linear_wedge, positions(wedge_nodes(2, 1), 12, {2, 2, 1}), 0.5},
      {quadratic_pyramid, pyramid_13, 1, 1, true},
      {triquadratic_pyramid,
       with_centres(pyramid_13,
                    {{0, 1, 2, 3}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}, {0, 1, 2, 3, 4}}),
       1, 1, true},
      {lagrange_tetrahedron, positions(tetrahedron_nodes(5), 56, {5, 5, 5}), 0.5, 1, true},
      {lagrange_tetrahedron,
       with_centres(tetrahedron_10, {{0, 1, 2}, {0, 1, 3}, {1, 2, 3}, {0, 2, 3}, {0, 1, 2, 3}}),
       0.5, 1, true},
      {lagrange_hexahedron, positions(hexahedron_nodes(3, 3, 3), 64, {3, 3, 3}), 1},
      {lagrange_wedge, positions(wedge_nodes(4, 4), 75, {4, 4, 4}), 0.5},
      {lagrange_wedge,
       with_centres(
           wedge_15,
           {{0, 1, 2}, {3, 4, 5}, {0, 1, 3, 4}, {1, 2, 4, 5}, {0, 2, 3, 5}, {0, 1, 2, 3, 4, 5}}),
       0.5}};
  const double root_3 = std::sqrt(3.0);
  for (const auto& [type, area] : std::map<CellType, double>{{tetrahedron, 0.75 * root_3},
                                                             {pyramid, 2},
                                                             {wedge, 0.75 * root_3},
                                                             {hexahedron, 2},
                                                             {voxel, 2},
                                                             {pentagonal_prism, 2.377641290737884},
                                                             {hexagonal_prism, 1.5 * root_3}}) {
    Values points;
    for (const auto& corner : shape_of(type)->corners)
      points.insert(points.end(), corner.begin(), corner.end());
    solids.push_back({type, points, area, points.back(), type == tetrahedron || type == pyramid});
  }
  return solids;
}

}  // namespace sluice::testing
