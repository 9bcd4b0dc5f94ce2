// gradient and probe, which both rest on the cells' own interpolation.

#include <sluice/algorithms/error.hpp>
#include <sluice/filters/generate.hpp>
#include <sluice/filters/gradient.hpp>
#include <sluice/filters/point_to_cell.hpp>
#include <sluice/filters/probe.hpp>

#include "filters/field_samples.hpp"
#include "filters/solids.hpp"
#include "support/devices.hpp"

#include <random>

namespace sluice::testing {
namespace {

using enum CellType;

SLUICE_DEVICE_SUITE(Gradient);
SLUICE_DEVICE_SUITE(Probe);

Values repeated_values(const Values& tuple, Id count) {
  Values values;
  for (Id i = 0; i < count; ++i) values.insert(values.end(), tuple.begin(), tuple.end());
  return values;
}

Values quadratic(const Vector& p) {
  return {p.x * p.x + p.x * p.y - 2 * p.y * p.z};
}

/// Whether the solid's shape functions hold every quadratic.
bool is_quadratic(const Solid& solid) {
  return solid.type >= quadratic_edge && solid.type != quadratic_pyramid &&
         solid.type != triquadratic_pyramid;
}

Geometry cell_of(CellType type, const Values& points, std::vector<std::vector<Id>> faces = {}) {
  return one_cell(type, points, 0, std::move(faces)).geometry;
}

/// Flat cells in the plane z = 0.
std::vector<Geometry> every_flat_cell() {
  const Values square{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
  return {cell_of(triangle, {0, 0, 0, 1, 0, 0, 0, 1, 0}),
          cell_of(quad, {0, 0, 0, 1, 0, 0, 2, 1, 0, 0, 1, 0}),
          cell_of(pixel, square),
          cell_of(triangle_strip, square),
          cell_of(polygon, {0, 0, 0, 2, 0, 0, 2, 1, 0, 1, 1, 0, 1, 2, 0, 0, 2, 0}),
          cell_of(quadratic_polygon, positions(triangle_nodes(2), 6, {2, 2, 1})),
          cell_of(quadratic_triangle, positions(triangle_nodes(2), 6, {2, 2, 1})),
          cell_of(biquadratic_triangle,
                  with_centres(positions(triangle_nodes(2), 6, {2, 2, 1}), {{0, 1, 2}})),
          cell_of(quadratic_quad, positions(quad_nodes(2, 2), 8, {2, 2, 1})),
          cell_of(quadratic_linear_quad, positions(quad_nodes(2, 1), 6, {2, 1, 1})),
          cell_of(lagrange_quad, positions(quad_nodes(4, 4), 25, {4, 4, 1}))};
}

Values gradient_of(const Dataset& input, const Device& device) {
  return values_of(gradient(input, {"f"}, device).point_fields, "gradient");
}

TEST_P(Gradient, OfALinearFlowIsExactOnEveryGeometry) {
  const OfPosition flow = [](const Vector& p) {
    return Values{p.x + 2 * p.y + 3 * p.z, -4 * p.x + 5 * p.y, 7 * p.y - 2 * p.z};
  };
  const GradientOptions all{
      "f", {Quantity::gradient, Quantity::divergence, Quantity::vorticity, Quantity::q}};
  for (const Geometry& geometry : every_geometry({{5, 4, 6}})) {
    const Dataset input = with_function(geometry, flow);
    std::vector<Fields> results{gradient(input, all, device()).point_fields};
    if (extent_of(geometry) != nullptr) {
      results.push_back(gradient(point_to_cell(input), all, device()).cell_fields);
    }
    for (const Fields& fields : results) {
      const Id count = fields[0].tuple_count();
      EXPECT_TRUE(are_near(values_of(fields, "gradient"),
                           repeated_values({1, 2, 3, -4, 5, 0, 0, 7, -2}, count)));
      EXPECT_TRUE(are_near(values_of(fields, "divergence"), Values(count, 4)));
      EXPECT_TRUE(are_near(values_of(fields, "vorticity"), repeated_values({7, 3, -6}, count)));
      EXPECT_TRUE(are_near(values_of(fields, "q"), Values(count, -7)));
    }
  }
  Dataset input = generate({.size = {2}});
  EXPECT_THROW(gradient(input, {"", {Quantity::q}}, device()), Error);
  input.point_fields.push_back(with_function(input.geometry, flow).point_fields[0]);
  input.point_fields[1].name = "only vectors";
  EXPECT_EQ(values_of(gradient(input, {"", {Quantity::q}}, device()).point_fields, "q"),
            Values(8, -7));
}

TEST_P(Gradient, IsCentralInsideAGridAndStopsAtHiddenCells) {
  Dataset input{Image{{{1, 5, 1}}}, {{"f", array_as(ValueType::uint8, {0, 1, 4, 9, 16})}}};
  EXPECT_EQ(gradient_of(input, device()), (Values{0, 1, 0, 0, 2, 0, 0, 4, 0, 0, 6, 0, 0, 7, 0}));
  input.cell_fields = {ghost_flags(4, {3}, ghost::hidden_cell),
                       make_field<float>("c", {0, 1, 4, 99})};
  EXPECT_TRUE(
      are_near(gradient_of(input, device()), {0, 1, 0, 0, 2, 0, 0, 4, 0, 0, 5, 0, NAN, NAN, NAN}));
  EXPECT_TRUE(are_near(values_of(gradient(input, {"c"}, device()).cell_fields, "gradient"),
                       {0, 1, 0, 0, 2, 0, 0, 3, 0, NAN, NAN, NAN}));
}

TEST_P(Gradient, FollowsEachCellsOwnInterpolation) {
  for (const Solid& solid : every_solid()) {
    SCOPED_TRACE(info_of(solid.type).name);
    const Geometry cell = cell_of(solid.type, solid.points);
    const Dataset input = with_function(cell, linear);
    EXPECT_TRUE(are_near(gradient_of(input, device()),
                         repeated_values({2, -3, 0.5}, input.point_count()), 1e-7));
    if (!is_quadratic(solid)) continue;
    EXPECT_TRUE(are_near(gradient_of(with_function(cell, quadratic), device()),
                         values_at(solid.points, [](Vector p) {
                           return Values{2 * p.x + p.y, p.x - 2 * p.z, -2 * p.y};
                         })));
  }
  for (const Geometry& cell : every_flat_cell()) {
    const Dataset input = with_function(cell, linear);
    EXPECT_TRUE(
        are_near(gradient_of(input, device()), repeated_values({2, -3, 0}, input.point_count())));
  }
  const Geometry corner = cell_of(polyline, {0, 0, 0, 1, 0, 0, 1, 1, 0});
  EXPECT_EQ(gradient_of(with_function(corner, linear), device()),
            (Values{2, 0, 0, 1, -1.5, 0, 0, -3, 0}));
}

TEST_P(Gradient, IsNotDisturbedByWallsOrCollapsedCorners) {
  const Mesh mesh =
      make_mesh({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1, 1, 5, 5, 5},
                {{triangle, {0, 1, 2}}, {hexahedron, {0, 1, 2, 2, 3, 4, 5, 5}}, {vertex, {6}}});
  Values expected = repeated_values({2, -3, 0.5}, 6);
  expected.insert(expected.end(), 3, NAN);
  EXPECT_TRUE(are_near(gradient_of(with_function(mesh, linear), device()), expected));
  EXPECT_EQ(error_of([&] { gradient_of(one_cell(bezier_curve, {0, 0, 0, 1, 0, 0}, 0), device()); }),
            "values cannot be interpolated in a Bezier curve cell");
}

TEST_P(Gradient, OfACellFieldIsExactInsideAMesh) {
  const Dataset cubes = generate({.size = {4}, .cells = GeneratedCells::hexahedra});
  const Dataset input = point_to_cell(with_function(cubes.geometry, linear));
  const Values values = values_of(gradient(input, {}, device()).cell_fields, "gradient");
  EXPECT_TRUE(are_near({values.begin() + 3 * 13, values.begin() + 3 * 14}, {2, -3, 0.5}));
}

TEST_P(Gradient, IsTheSameEverywhere) {
  for (const Geometry& geometry : every_geometry({{21, 19, 17}})) {
    const Dataset input =
        with_function(geometry, [](Vector p) { return Values{std::sin(p.x * p.y), p.z * p.y}; });
    expect_same_everywhere(device(), [&](const Device& on) {
      return bytes_of(gradient(input, {"f", {Quantity::gradient, Quantity::q}}, on).point_fields);
    });
  }
}

Fields probe_at(const Dataset& input, const Values& positions, const Device& device,
                const SampleOptions& options = {}) {
  const Dataset at{make_mesh(positions, {})};
  return probe(std::array{&input}, std::array{&at}, options, device).columns;
}

/// A random place well within each cell.
Values places_in_cells(const Geometry& geometry) {
  const Values points = positions_in(geometry);
  std::mt19937 random(1);
  Values places;
  for (const Cell& cell : cells_of({explicit_mesh(geometry)})) {
    Vector sum;
    double total = 0;
    for (const Id id : cell.points) {
      const auto weight = static_cast<double>(random() % 100 + 50);
      sum = sum + Vector{points[3 * id], points[3 * id + 1], points[3 * id + 2]} * weight;
      total += weight;
    }
    places.insert(places.end(), {sum.x / total, sum.y / total, sum.z / total});
  }
  return places;
}

TEST_P(Probe, FindsEachCellOfEveryGeometry) {
  for (const Geometry& geometry : every_geometry({{14, 11, 9}})) {
    Dataset input =
        with_field(geometry, ValueType::float64, values_at(positions_in(geometry), linear));
    Values places = places_in_cells(geometry);
    Values expected = values_at(places, linear);
    Values cells = values_of(input.cell_fields, "cell id");
    // One far sample puts all the others in one bin.
    places.insert(places.end(), {1e6, 0, 0, NAN, 0, 0});
    for (Values* values : {&expected, &cells}) values->insert(values->end(), 2, NAN);
    const Fields columns = probe_at(input, places, device());
    EXPECT_TRUE(are_near(values_of(columns, "f"), expected));
    EXPECT_TRUE(are_near(values_of(columns, "cell id"), cells));
    EXPECT_EQ(std::ranges::count(values_of(columns, "valid"), 0), 2);
    expect_same_everywhere(device(),
                           [&](const Device& on) { return bytes_of(probe_at(input, places, on)); });

    const Dataset on_itself = resample(std::array{&std::as_const(input)},
                                       std::array{&std::as_const(input)}, {}, device())[0];
    EXPECT_TRUE(
        are_near(values_of(on_itself.point_fields, "f"), values_of(input.point_fields, "f"), 1e-7));
    EXPECT_EQ(values_of(on_itself.point_fields, "point id"),
              values_of(input.point_fields, "point id"));
  }
}

TEST_P(Probe, FollowsEachCellsOwnInterpolation) {
  for (const Solid& solid : every_solid()) {
    SCOPED_TRACE(info_of(solid.type).name);
    const Geometry cell = cell_of(solid.type, solid.points);
    const OfPosition function = is_quadratic(solid) ? quadratic : linear;
    Values places = places_in_cells(cell);
    places.insert(places.end(), solid.points.begin(), solid.points.end());
    Values expected = values_at(places, function);
    places.insert(places.end(), {0.99, 0.99, solid.base_area == 1 && !solid.is_cone ? 1.01 : 0.9});
    expected.push_back(NAN);
    EXPECT_TRUE(are_near(values_of(probe_at(with_function(cell, function), places, device()), "f"),
                         expected, 1e-7));
  }
  for (const Geometry& cell : every_flat_cell()) {
    const Dataset input = with_function(cell, linear);
    const Values places{0.2, 0.3, 0, 0.2, 0.3, 0.01, 1.1, 1.1, 0};
    EXPECT_TRUE(are_near(values_of(probe_at(input, places, device()), "f"), {6.5, NAN, NAN}));
    EXPECT_TRUE(
        are_near(values_of(probe_at(input, places, device(), {0.02}), "f"), {6.5, 6.5, NAN}));
  }
}

TEST_P(Probe, FindsWhatBulgesAndNotWhatIsHollow) {
  // The side from (0, 0) to (1, 1) dips below all nodes.
  const Geometry curved =
      cell_of(quadratic_triangle, {0, 0, 0, 2, 1, 0, 0, 2, 0, 1, 0, 0, 1, 1.5, 0, 0, 1, 0});
  EXPECT_TRUE(are_near(
      values_of(probe_at(with_function(curved, linear), {0.5, -0.1, 0, 0.5, -0.15, 0}, device()),
                "f"),
      {8.3, NAN}));
  // A U, whose centre is in its hollow.
  const Geometry u =
      cell_of(polygon, {0, 0, 0, 3, 0, 0, 3, 3, 0, 2, 3, 0, 2, 1, 0, 1, 1, 0, 1, 3, 0, 0, 3, 0});
  EXPECT_TRUE(are_near(
      values_of(probe_at(with_function(u, linear), {1.5, 1.5, 0, 2.5, 2, 0, 1.5, 1, 0}, device()),
                "f"),
      {NAN, 6, 7}));
}

TEST_P(Probe, TabulatesALineThroughBlocks) {
  Dataset left{Image{{{3, 2, 1}}}, {make_field<float>("x", {0, 10, 20, 0, 10, 20})}};
  left.cell_fields = {ghost_flags(2, {0}, ghost::hidden_cell),
                      string_field("rock", {"clay", "sand"})};
  const Dataset right{make_mesh({2, 0, 0, 4, 0, 0}, {{line, {0, 1}}}),
                      {make_field<double>("x", {-1, 41})},
                      {string_field("rock", {"silt"})}};
  const ProbeOptions options{{}, {{0, 0, 0, 5, 0, 0}}, 6};
  const Table table = probe(std::array{&std::as_const(left), &right}, options, device());
  std::vector<std::string> names;
  for (const Field& column : table.columns) names.push_back(column.name);
  EXPECT_EQ(names,
            (std::vector<std::string>{"distance", "x", "y", "z", "point:x", "rock", "valid"}));
  const Table joined = combine_probes(probe(std::array{&std::as_const(left)}, options, device()),
                                      probe(std::array{&right}, options, device()));
  for (const Fields& columns : {table.columns, joined.columns}) {
    EXPECT_EQ(values_of(columns, "distance"), (Values{0, 1, 2, 3, 4, 5}));
    EXPECT_TRUE(are_near(values_of(columns, "point:x"), {NAN, 10, 20, 20, 41, NAN}));
    EXPECT_EQ(values_of(columns, "valid"), (Values{0, 1, 1, 1, 1, 0}));
    std::string rocks;
    for (const double at : values_of(columns, "rock"))
      rocks += columns[5].strings->at(int(at)) + ",";
    EXPECT_EQ(rocks, ",sand,sand,silt,silt,,");
  }
}

TEST_P(Probe, SharesOneCellAmongManySamples) {
  const Dataset input =
      with_function(cell_of(tetrahedron, {0, 0, 0, 90, 0, 0, 0, 90, 0, 0, 0, 90}), linear);
  const Dataset at{Image{{{30, 20, 25}}}};
  EXPECT_TRUE(are_near(
      values_of(resample(std::array{&input}, std::array{&at}, {}, device())[0].point_fields, "f"),
      values_at(positions_in(at.geometry), linear)));
}

}  // namespace
}  // namespace sluice::testing
