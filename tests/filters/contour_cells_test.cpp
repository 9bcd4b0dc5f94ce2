// Contours of every type of cell.

#include <sluice/algorithms/error.hpp>
#include <sluice/data/cell_shape.hpp>
#include <sluice/filters/common/node_lattice.hpp>
#include <sluice/filters/contour.hpp>
#include <sluice/filters/contour/cases.hpp>

#include "filters/samples.hpp"
#include "filters/solids.hpp"
#include "support/devices.hpp"

#include <cmath>
#include <map>
#include <numeric>

namespace sluice::testing {
namespace {

SLUICE_DEVICE_SUITE(ContourCells);

using Values = std::vector<double>;
using enum CellType;

TEST(ContourCases, NoTriangleOfAnyCaseLiesInAFace) {
  for (const CellType type : {tetrahedron, pyramid, wedge, hexahedron, voxel, pentagonal_prism}) {
    const CellShape& shape = *shape_of(type);
    for (unsigned high = 0; high < 1U << shape.corners.size(); ++high) {
      const std::vector<CrossedEdge> edges = contour_case(shape, high);
      for (std::size_t first = 0; first < edges.size(); first += 3) {
        unsigned corners = 0;
        for (const CrossedEdge edge : std::span(edges).subspan(first, 3))
          corners |= 1U << edge.high | 1U << edge.low;
        for (const std::vector<int>& face : shape.faces) {
          unsigned outside = corners;
          for (const int corner : face) outside &= ~(1U << corner);
          ASSERT_NE(outside, 0U) << info_of(type).name << ", case " << high;
        }
      }
    }
  }
}

TEST_P(ContourCells, EachSolidGivesItsCrossSectionFacingDown) {
  constexpr double height = 0.3;
  for (auto [type, points, base, top, is_cone] : every_solid()) {
    const double area = is_cone ? base * (1 - height) * (1 - height) : base;
    for (const char* handedness : {"as it is", "mirrored"}) {
      SCOPED_TRACE(std::string(info_of(type).name) + ", " + handedness);
      const auto section =
          measure_surface(contour(one_cell(type, points, 2), {.values = {height}}, device()));
      EXPECT_NEAR(section.area, area, 1e-12);
      EXPECT_NEAR(section.facing[2], -area, 1e-12);
      for (std::size_t x = 0; x < points.size(); x += 3) points[x] = -points[x];
    }
  }
}

TEST_P(ContourCells, EachSurfaceCellGivesItsChord) {
  const Values u_shape{0, 0, 0, 3, 0, 0, 3, 2, 0, 2, 2, 0, 2, 0.1, 0, 1, 0.1, 0, 1, 2, 0, 0, 2, 0};
  const Values triangle_6 = positions(triangle_nodes(2), 6, {2, 2, 1});
  const Values quad_8 = positions(quad_nodes(2, 2), 8, {2, 2, 1});
  for (const auto& [type, points, length] : std::vector<std::tuple<CellType, Values, double>>{
           {polygon, u_shape, 2},
           {triangle_strip, {0, 0, 0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 2, 0, 0, 2, 1, 0}, 2},
           {quadratic_triangle, triangle_6, 0.7},
           {biquadratic_triangle, with_centres(triangle_6, {{0, 1, 2}}), 0.7},
           {quadratic_quad, quad_8, 1},
           {quadratic_polygon, quad_8, 1},
           {quadratic_linear_quad, positions(quad_nodes(2, 1), 6, {2, 1, 1}), 1},
           {lagrange_triangle, positions(triangle_nodes(6), 28, {6, 6, 1}), 0.7},
           {lagrange_quad, positions(quad_nodes(4, 4), 25, {4, 4, 1}), 1}}) {
    EXPECT_NEAR(
        measure_surface(contour(one_cell(type, points, 1), {.values = {0.3}}, device())).length,
        length, 1e-12)
        << info_of(type).name;
  }
}

TEST_P(ContourCells, TheFilesDegreesShapeALagrangeCell) {
  Dataset input =
      one_cell(lagrange_hexahedron, positions(hexahedron_nodes(1, 3, 2), 24, {1, 3, 2}), 1);
  EXPECT_THROW(contour(input, {.values = {0.5}}, device()), Error);
  input.cell_fields.push_back(
      {"degrees", array_as(ValueType::float32, {1, 3, 2}), 3, Role::higher_order_degrees});
  EXPECT_NEAR(
      measure_surface(contour(input, {.values = {0.5}, .carry = FieldNames::none()}, device()))
          .area,
      1, 1e-12);
}

TEST_P(ContourCells, AConcavePolyhedronIsCutInsideItself) {
  Values points;
  for (const double z : {0, 1}) {
    for (const auto& [x, y] : {std::pair{2.0, 1.0}, {1, 1}, {1, 2}, {0, 2}, {0, 0}, {2, 0}})
      points.insert(points.end(), {x, y, z});
  }
  std::vector<std::vector<Id>> faces{{5, 4, 3, 2, 1, 0}, {6, 7, 8, 9, 10, 11}};
  for (Id side = 0; side < 6; ++side)
    faces.push_back({side, (side + 1) % 6, (side + 1) % 6 + 6, side + 6});
  const auto section =
      measure_surface(contour(one_cell(polyhedron, points, 2, faces), {.values = {0.5}}, device()));
  EXPECT_NEAR(section.area, 3, 1e-12);
  EXPECT_NEAR(section.facing[2], -3, 1e-12);
}

TEST_P(ContourCells, QuadraticNeighboursShareTheCentresThatTheyAdd) {
  const Extent extent{{9, 9, 9}};
  std::vector<Cell> cells;
  for (Id block = 0; block < 64; ++block) {
    Cell& cell = cells.emplace_back(Cell{quadratic_hexahedron});
    const std::vector<LatticeNode> nodes = hexahedron_nodes(2, 2, 2);
    for (const LatticeNode& node : std::span(nodes).first(20)) {
      cell.points.push_back(block % 4 * 2 + node.i +
                            9 * (block / 4 % 4 * 2 + node.j + 9 * (block / 16 * 2 + node.k)));
    }
  }
  const Mesh mesh =
      make_mesh(as_doubles(std::get<CurvilinearGrid>(every_grid_kind(extent)[2]).points), cells);
  const Dataset input =
      with_field(mesh, ValueType::int16, with_boundary(random_levels(729, 50, 3), extent, 0));
  const SurfaceMeasures measures = measure_surface(contour(input, {.values = {30}}, device()));
  EXPECT_EQ(measures.unmatched_edges, 0);
  EXPECT_GT(measures.volume, 1);
  expect_same_everywhere(
      device(), [&](const Device& on) { return bytes_of(contour(input, {.values = {30}}, on)); });
}

TEST_P(ContourCells, EachDimensionGivesOneLessInASurfacesOrder) {
  const Mesh mesh = make_mesh(
      {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1},
      {{tetrahedron, {0, 1, 2, 3}}, {vertex, {3}}, {triangle, {0, 1, 3}}, {polyline, {0, 3, 1}}});
  const Dataset result = contour(with_field(mesh, ValueType::float32, {0, 0, 0, 1}),
                                 {.values = {0.25, 0.5}}, device());
  EXPECT_EQ(result.point_count(), 6);
  EXPECT_EQ(values_of(result.cell_fields, "cell id"), (Values{3, 3, 3, 3, 2, 2, 0, 0}));
  EXPECT_NEAR(measure_surface(result).length, 0.75 + 0.5, 1e-12);
}

TEST_P(ContourCells, ATypeThatCannotBeCutIsAnError) {
  try {
    contour(one_cell(bezier_curve, {0, 0, 0, 1, 0, 0}, 0), {.values = {5}}, device());
    FAIL() << "no error";
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "contour cannot take cells of type 75 (Bezier curve)");
  }
}

}  // namespace
}  // namespace sluice::testing
