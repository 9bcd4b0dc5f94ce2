#include <sluice/algorithms/error.hpp>
#include <sluice/data/explicit_mesh.hpp>
#include <sluice/filters/common/node_lattice.hpp>
#include <sluice/filters/contour.hpp>
#include <sluice/filters/generate.hpp>
#include <sluice/filters/measure.hpp>
#include <sluice/filters/threshold.hpp>

#include "samples.hpp"
#include "support/devices.hpp"

#include <cmath>
#include <numeric>

namespace sluice::testing {
namespace {

using enum CellType;
using Numbers = std::vector<double>;

SLUICE_DEVICE_SUITE(Measure);

void expect_column(const Table& table, const std::string& name, const Numbers& expected,
                   double tolerance = 1e-12) {
  const Numbers found = values_of(table.columns, name);
  ASSERT_EQ(found.size(), expected.size()) << name;
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (std::isnan(expected[i]) && std::isnan(found[i])) continue;
    EXPECT_NEAR(found[i], expected[i], tolerance * std::max(std::abs(expected[i]), 1.0)) << name;
  }
}

/// With the point field x.
Dataset with_x(const Geometry& geometry) {
  const Numbers points = as_doubles(explicit_points(geometry, ValueType::float64));
  Numbers x;
  for (std::size_t i = 0; i < points.size(); i += 3) x.push_back(points[i]);
  return {geometry, {make_field("x", x)}};
}

Dataset one_cell(CellType type, const Numbers& points, ValueType index = ValueType::int32) {
  std::vector<Id> ids(points.size() / 3);
  std::iota(ids.begin(), ids.end(), 0);
  return with_x(make_mesh(points, {{type, ids}}, index));
}

TEST_P(Measure, EveryKindOfGridAndMeshFillsItsBox) {
  const Extent extent{{12, 9, 8}};
  std::vector<Geometry> geometries = every_grid_kind(extent);
  geometries.emplace_back(mixed_mesh(extent, 1));
  geometries.push_back(
      generate({.size = {12, 9, 8}, .cells = GeneratedCells::tetrahedra}).geometry);
  const Dataset quadratic =
      generate({.size = {7, 3, 5}, .cells = GeneratedCells::quadratic_tetrahedra}, device());
  expect_column(measure(with_x(quadratic.geometry), {}, device()), "x_integral", {3 * 6 * 2 * 4});
  for (const Geometry& geometry : geometries) {
    const Table table = measure(with_x(geometry), {}, device());
    expect_column(table, "volume", {11 * 8 * 7});
    expect_column(table, "x_integral", {5.5 * 11 * 8 * 7});
    expect_column(table, "x_mean", {5.5});
    expect_column(table, "x_max", {11});
    expect_column(table, "area", {0});
  }
  for (const Geometry& plane : every_grid_kind({{5, 1, 4}})) {
    const Table table = measure(with_x(plane), {}, device());
    expect_column(table, "area", {12});
    expect_column(table, "open_edges", {14});
    expect_column(table, "x_mean", {2});
  }
  for (const Geometry& row : every_grid_kind({{1, 1, 6}}))
    expect_column(measure(Dataset{row}, {}, device()), "length", {5});
  for (const Geometry& point : every_grid_kind({{1, 1, 1}}))
    expect_column(measure(with_x(point), {}, device()), "x_mean", {0});
}

TEST_P(Measure, AnImageMayBeMirroredSkewedAndFarAway) {
  const Image image{{{3, 3, 3}}, {5e5, 7e6, 0}, {0.1, -2, 3}, {0.6, -0.8, 1, 0.8, 0.6, 1, 0, 0, 1}};
  expect_column(measure(Dataset{image}, {}, device()), "volume", {8 * 0.6});
}

TEST_P(Measure, LinearCellsHaveTheirSizesAndCentroids) {
  const Numbers square{0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0};
  const Numbers pentagon{0, 0, 0, 2, 0, 0, 2, 2, 0, 1, 3, 0, 0, 2, 0};
  const Numbers hexagon{0, 0, 0, 1, -1, 0, 2, 0, 0, 2, 2, 0, 1, 3, 0, 0, 2, 0};
  const auto with = [](Numbers points, const Numbers& more) {
    points.insert(points.end(), more.begin(), more.end());
    return points;
  };
  const auto extruded = [&](const Numbers& base) {
    Numbers top = base;
    for (std::size_t z = 2; z < top.size(); z += 3) top[z] = 3;
    return with(base, top);
  };
  struct Case {
    CellType type;
    Numbers points;
    const char* column;
    double size;
    double centre;
  };
  for (const auto& [type, points, column, size, centre] : std::vector<Case>{
           {polyline, {0, 0, 0, 0, 3, 0, 1, 3, 0}, "length", 4, 0.125},
           {triangle_strip, {0, 0, 0, 0, 1, 0, 2, 0, 0, 2, 1, 0, 4, 0, 0}, "area", 3, 14.0 / 9},
           {quad, {0, 0, 0, 4, 0, 0, 1, 1, 0, 0, 4, 0}, "area", 4, 1},
           {polygon, {0, 0, 0, 5, 0, 0, 5, 1, 0, 1, 1, 0, 1, 5, 0, 0, 5, 0}, "area", 9, 14.5 / 9},
           {pyramid, with(square, {5, 0, 3}), "volume", 4, 2},
           {wedge, extruded({0, 0, 0, 3, 0, 0, 0, 2, 0}), "volume", 9, 1},
           {pentagonal_prism, extruded(pentagon), "volume", 15, 1},
           {hexagonal_prism, extruded(hexagon), "volume", 18, 1},
           // Its top is the twisted face z = 1 + x y / 4.
           {hexahedron, with(square, {0, 0, 1, 2, 0, 1, 2, 2, 2, 0, 2, 1}), "volume", 5,
            16.0 / 15}}) {
    SCOPED_TRACE(info_of(type).name);
    const Table table = measure(one_cell(type, points, ValueType::int64), {}, device());
    expect_column(table, column, {size});
    expect_column(table, "x_mean", {centre});
  }
}

/// The unit cell, bent by z -> z (1 + x + z), which multiplies volumes by 1 + x + 2 z.
Dataset bent_cell(CellType type, std::vector<LatticeNode> nodes, int degree,
                  std::size_t count = 0) {
  if (count > 0) nodes.resize(count);
  Numbers points;
  for (const LatticeNode& node : nodes) {
    const double x = 1.0 * node.i / degree;
    const double z = 1.0 * node.k / degree;
    points.insert(points.end(), {x, 1.0 * node.j / degree, z * (1 + x + z)});
  }
  return one_cell(type, points);
}

TEST_P(Measure, CurvedCellsHaveTheirTrueSize) {
  const auto expect = [&](const Dataset& cell, double volume, double moment) {
    const Table table = measure(cell, {}, device());
    expect_column(table, "volume", {volume});
    expect_column(table, "x_integral", {moment});
  };
  expect(bent_cell(quadratic_tetrahedron, tetrahedron_nodes(2), 2), 7.0 / 24, 0.075);
  expect(bent_cell(lagrange_tetrahedron, tetrahedron_nodes(5), 5), 7.0 / 24, 0.075);
  expect(bent_cell(quadratic_hexahedron, hexahedron_nodes(2, 2, 2), 2, 20), 2.5, 4.0 / 3);
  expect(bent_cell(triquadratic_hexahedron, hexahedron_nodes(2, 2, 2), 2), 2.5, 4.0 / 3);
  expect(bent_cell(lagrange_hexahedron, hexahedron_nodes(3, 3, 3), 3), 2.5, 4.0 / 3);
  expect(bent_cell(quadratic_wedge, wedge_nodes(2, 2), 2, 15), 7.0 / 6, 5.0 / 12);
  expect(bent_cell(lagrange_wedge, wedge_nodes(3, 3), 3), 7.0 / 6, 5.0 / 12);

  const Table parabola =
      measure(one_cell(quadratic_edge, {0, 0, 0, 1, 1, 0, 0.5, 0.25, 0}), {}, device());
  expect_column(parabola, "length", {std::sqrt(1.25) + std::asinh(2.0) / 4}, 1e-8);
  const Numbers bulging{0, 0, 3, 2, 0, 3, 0, 2, 3, 1, -0.3, 3, 1, 1, 3, 0, 1, 3};
  const Table lid = measure(one_cell(quadratic_triangle, bulging), {}, device());
  expect_column(lid, "area", {2.4});
  expect_column(lid, "enclosed_volume", {2.4});
  expect_column(lid, "open_edges", {3});

  EXPECT_THROW(measure(bent_cell(lagrange_curve, curve_nodes(11), 11), {}, device()), Error);
  EXPECT_THROW(measure(bent_cell(lagrange_quad, quad_nodes(2, 2), 2, 8), {}, device()), Error);
  Dataset flat = bent_cell(lagrange_quad, quad_nodes(1, 1), 1);
  flat.cell_fields = {make_field<int>("degrees", {3, 0, 0}, 3)};
  flat.cell_fields[0].role = Role::higher_order_degrees;
  EXPECT_THROW(measure(flat, {}, device()), Error);
  EXPECT_THROW(measure(bent_cell(bezier_quad, quad_nodes(2, 2), 2), {}, device()), Error);
}

Dataset ball() {
  return contour(generate({.kind = GeneratedKind::sphere, .size = {40}}), {.values = {0.8}});
}

TEST_P(Measure, ASurfaceHasItsSignedVolumeAndOpenEdges) {
  const SurfaceMeasures expected = measure_surface(ball());
  const Table table = measure(ball(), {}, device());
  expect_column(table, "area", {expected.area});
  expect_column(table, "enclosed_volume", {expected.volume});
  expect_column(table, "open_edges", {0});

  // A fin on the quad's edge, a collapsed triangle, and a strip with a repeat.
  const Dataset open{make_mesh(Numbers(3 * 9), {{pixel, {0, 1, 2, 3}},
                                                {triangle, {1, 3, 4}},
                                                {triangle, {3, 1, 5}},
                                                {triangle, {0, 0, 1}},
                                                {triangle_strip, {2, 3, 6, 7, 7}}})};
  expect_column(measure(open, {}, device()), "open_edges", {9});
}

Dataset row_of_cells() {
  Dataset row = with_x(Image{{{7, 2, 2}}});
  row.cell_fields = {
      make_field<float>("kind", {2, NAN, -0.0F, 2, 0, -NAN}),
      make_field<std::int16_t>("pair", {1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6}, 2),
      string_field("rock", {"slate", "clay", "slate", "clay", "tuff", "clay"})};
  return row;
}

TEST_P(Measure, EachValueOfByGetsARow) {
  const Table table = measure(row_of_cells(), {.by = "kind"}, device());
  expect_column(table, "kind", {0, 2, NAN});
  expect_column(table, "x_mean", {3.5, 2, 3.5});
  expect_column(table, "pair_min", {3, -5, 1, -4, 2, -6});
  expect_column(table, "pair_integral", {8, -8, 5, -5, 8, -8});

  const Table rocks =
      measure(row_of_cells(), {.by = "rock", .carry = FieldNames::none()}, device());
  EXPECT_EQ(*rocks.columns.at(0).strings, (std::vector<std::string>{"clay", "slate", "tuff"}));
  expect_column(rocks, "cells", {3, 2, 1});
  EXPECT_EQ(rocks.columns.size(), 7);
  for (const char* name : {"x", "pair", "missing"})
    EXPECT_THROW(measure(row_of_cells(), {.by = name}, device()), Error);
}

TEST_P(Measure, GhostsAreNotCountedAndNaNIsNotHidden) {
  Dataset row = row_of_cells();
  row.cell_fields.push_back(make_field<std::uint8_t>("vtkGhostType", {0, 1, 32, 0, 8, 1}));
  const Table table = measure(row, {.by = "kind"}, device());
  expect_column(table, "kind", {2});
  expect_column(table, "volume", {2});
  const Table all = measure(row_of_cells(), {}, device());
  expect_column(all, "kind_max", {2});
  expect_column(all, "kind_mean", {NAN});
}

TEST_P(Measure, EachRowIsWeighedInItsHighestDimension) {
  Dataset mixed = with_x(make_mesh(
      {0, 0, 0, 2, 0, 0, 0, 2, 0, 9, 0, 0},
      {{line, {1, 3}}, {triangle, {0, 1, 2}}, {line, {0, 1}}, {vertex, {3}}, {vertex, {1}}}));
  mixed.cell_fields = {make_field<int>("part", {0, 0, 1, 1, 2})};
  const Table table = measure(mixed, {.by = "part"}, device());
  expect_column(table, "x_mean", {2.0 / 3, 1, 2});
  expect_column(table, "x_max", {9, 9, 2});
  expect_column(table, "length", {7, 2, 0});

  const Table cloud = measure(with_x(make_mesh({1, 0, 0, 4, 0, 0}, {})), {}, device());
  expect_column(cloud, "x_mean", {2.5});
}

TEST_P(Measure, PiecesWithAGhostLayerAddUpToTheWhole) {
  Dataset whole = ball();
  const Id count = whole.cell_count();
  whole.point_fields = with_x(whole.geometry).point_fields;
  whole.cell_fields = {make_field("kind", random_levels(count, 500, 1))};
  std::vector<Dataset> pieces(3, whole);
  for (Id piece = 0; piece < 3; ++piece) {
    std::vector<std::uint8_t> flags(count);
    for (Id cell = 0; cell < count; ++cell) flags[cell] = 3 * cell / count != piece ? 1 : 0;
    pieces[piece].cell_fields.push_back(make_field("vtkGhostType", flags));
  }
  const Dataset nothing = threshold(whole, {.field = "x", .max = -1});
  for (const char* by : {"", "kind"}) {
    const Table expected = measure(whole, {.by = by}, device());
    const std::vector<const Dataset*> parts{&nothing, &pieces[2], &pieces[0], &pieces[1]};
    const Table combined = measure(parts, {.by = by}, device());
    ASSERT_EQ(combined.columns.size(), expected.columns.size());
    for (const Field& column : expected.columns)
      expect_column(combined, column.name, as_doubles(column.values));
  }
}

TEST_P(Measure, BlocksMayDifferInFieldsAndDimension) {
  const Dataset solid = row_of_cells();
  Dataset skin{Image{{{3, 2, 1}}}, {}, {string_field("rock", {"clay", "basalt"})}};
  const Table table = measure(std::vector<const Dataset*>{&solid, &skin}, {.by = "rock"}, device());
  expect_column(table, "cells", {1, 4, 2, 1});
  expect_column(table, "x_mean", {NAN, 3.5, 1.5, 4.5});
  expect_column(table, "open_edges", {4, 4, 0, 0});
}

TEST_P(Measure, IsTheSameEverywhere) {
  Dataset mesh = with_x(mixed_mesh({{30, 25, 20}}, 2));
  Numbers points = points_of(mesh);
  for (double& coordinate : points) coordinate += std::sin(coordinate + points.front()) / 7;
  std::get<Mesh>(mesh.geometry).points = array_as(ValueType::float32, points);
  mesh.cell_fields = {make_field("kind", random_levels(mesh.cell_count(), 3, 1))};
  const Dataset curved = bent_cell(lagrange_wedge, wedge_nodes(3, 3), 3);
  expect_same_everywhere(device(), [&](const Device& on) {
    return bytes_of(measure(mesh, {.by = "kind"}, on).columns) +
           bytes_of(measure(generate({.size = {70}}), {}, on).columns) +
           bytes_of(measure(ball(), {}, on).columns) + bytes_of(measure(curved, {}, on).columns);
  });
}

}  // namespace
}  // namespace sluice::testing
