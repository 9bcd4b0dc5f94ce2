// cell-to-point, point-to-cell, warp, transform and calculator.

#include <sluice/algorithms/error.hpp>
#include <sluice/filters/calculator.hpp>
#include <sluice/filters/cell_to_point.hpp>
#include <sluice/filters/generate.hpp>
#include <sluice/filters/point_to_cell.hpp>
#include <sluice/filters/transform.hpp>
#include <sluice/filters/warp.hpp>

#include "filters/field_samples.hpp"
#include "support/devices.hpp"

#include <numbers>

namespace sluice::testing {
namespace {

SLUICE_DEVICE_SUITE(Means);
SLUICE_DEVICE_SUITE(Motion);
SLUICE_DEVICE_SUITE(Calculator);

/// Each point's mean of `values`, over the cells that are not skipped, by a plain loop.
Values means_by_loop(const Dataset& dataset, const Values& values,
                     const std::vector<bool>& skipped) {
  const std::size_t width = values.size() / dataset.cell_count();
  Values sums(dataset.point_count() * width);
  Values counts(sums.size());
  const std::vector<Cell> cells = cells_of({explicit_mesh(dataset.geometry)});
  for (std::size_t cell = 0; cell < cells.size(); ++cell) {
    for (std::size_t i = 0; i < cells[cell].points.size() * width && !skipped[cell]; ++i) {
      sums[cells[cell].points[i / width] * width + i % width] += values[cell * width + i % width];
      ++counts[cells[cell].points[i / width] * width + i % width];
    }
  }
  std::ranges::transform(sums, counts, sums.begin(), std::divides{});
  return sums;
}

TEST_P(Means, MatchPlainLoopsOnEveryGeometry) {
  for (const Extent& extent : {Extent{{23, 19, 17}}, {{1, 5, 4}}, {{5000, 1, 1}}, {{1, 1, 1}}}) {
    for (const Geometry& geometry : every_geometry(extent)) {
      Dataset input = with_function(geometry, linear);
      const Values values = random_levels(2 * input.cell_count(), 1000, 1);
      input.cell_fields = {{"c", array_as(ValueType::int32, values), 2}};
      const std::vector<Cell> cells = cells_of({explicit_mesh(geometry)});
      std::vector<bool> hidden(cells.size());
      EXPECT_TRUE(are_near(values_of(cell_to_point(input, {}, device()).point_fields, "c"),
                           means_by_loop(input, values, hidden)));

      const Values f = values_of(input.point_fields, "f");
      Values of_cells(cells.size());
      const Id point = input.point_count() / 2;
      for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        const std::vector<Id>& ids = cells[cell].points;
        for (const Id id : ids) of_cells[cell] += f[id] / static_cast<double>(ids.size());
        hidden[cell] = cell == 0 || std::ranges::count(ids, point) > 0;
      }
      EXPECT_TRUE(
          are_near(values_of(point_to_cell(input, {}, device()).cell_fields, "f"), of_cells));

      input.cell_fields.push_back(ghost_flags(input.cell_count(), {0}, ghost::refined_cell));
      input.point_fields.push_back(ghost_flags(input.point_count(), {point}, ghost::hidden_point));
      EXPECT_TRUE(are_near(values_of(cell_to_point(input, {}, device()).point_fields, "c"),
                           means_by_loop(input, values, hidden)));
    }
  }
}

TEST_P(Means, AreTheSameEverywhere) {
  for (const auto cells : {GeneratedCells::image, GeneratedCells::tetrahedra}) {
    Dataset input = generate({.kind = GeneratedKind::noise, .size = {30}, .cells = cells});
    input.point_fields[0].values = array_as(ValueType::float64, values_of(input.point_fields, "f"));
    expect_same_everywhere(device(), [&](const Device& on) {
      return bytes_of(cell_to_point(point_to_cell(input, {}, on), {}, on).point_fields);
    });
  }
}

TEST_P(Means, MoveQuantitiesAndLeaveNames) {
  Dataset input{Image{{{3, 1, 1}}}};
  input.cell_fields = {{"small", array_as(ValueType::uint8, {1, 2}), 1, Role::scalars},
                       {"id", array_as(ValueType::int64, {7, 8}), 1, Role::global_ids},
                       string_field("name", {"a", "b"})};
  const Dataset output = cell_to_point(input, {}, device());
  ASSERT_EQ(output.point_fields.size(), 1);
  EXPECT_EQ(values_of(output.point_fields, "small"), (Values{1, 1.5, 2}));
  EXPECT_EQ(output.point_fields[0].values.type(), ValueType::float32);
  EXPECT_EQ(output.point_fields[0].role, Role::scalars);
  EXPECT_EQ(output.cell_fields.size(), 2);
  EXPECT_EQ(cell_to_point(input, {.pass_cell_data = true}, device()).cell_fields.size(), 3);
}

TEST_P(Motion, WarpMovesEveryGeometry) {
  const OfPosition swirl = [](const Vector& p) { return Values{p.y, -p.x}; };
  for (const Geometry& geometry : every_geometry({{4, 3, 5}})) {
    const Values before = positions_in(geometry);
    Dataset input = with_function(geometry, swirl);
    input.point_fields[0].role = Role::scalars;
    const Dataset by_vectors = warp(input, {.factor = 2}, device());
    EXPECT_TRUE(are_near(
        positions_in(by_vectors.geometry),
        values_at(before, [](Vector p) { return Values{p.x + 2 * p.y, p.y - 2 * p.x, p.z}; }),
        1e-5));
    const Dataset by_scalars = warp(with_function(geometry, linear), {}, device());
    EXPECT_TRUE(are_near(
        positions_in(by_scalars.geometry),
        values_at(before, [](Vector p) { return Values{p.x, p.y, p.z + linear(p)[0]}; }), 1e-5));
    expect_same_everywhere(device(), [&](const Device& on) {
      const Dataset moved = warp(with_function(geometry, swirl), {.factor = 0.3}, on);
      return bytes_of({explicit_mesh(transform(moved, {.rotate_y = 17}, on).geometry)});
    });
  }
}

TEST_P(Motion, WarpFollowsNormalsAndUnboxesCells) {
  Dataset input{make_mesh({0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}, {{CellType::pixel, {0, 1, 2, 3}}})};
  input.point_fields = {{"s", array_as(ValueType::int16, {0, 0, 0, 2})},
                        {"n", array_as(ValueType::float32, Values(12, 1)), 3, Role::normals}};
  const Dataset output = warp(input, {.scalars = "s"}, device());
  EXPECT_EQ(points_of(output), (Values{0, 0, 0, 1, 0, 0, 0, 1, 0, 3, 3, 2}));
  EXPECT_EQ(cells_of(output), (std::vector<Cell>{{CellType::quad, {0, 1, 3, 2}}}));
  EXPECT_EQ(find_field(output.point_fields, "n"), nullptr);
  EXPECT_EQ(points_of(warp(input, {.scalars = "s", .normal = {{0, 0, -1}}}, device())).back(), -2);
  EXPECT_EQ(error_of([&] { warp(input, {.vectors = "s"}, device()); }),
            "vectors need 2 or 3 components, and s has 1; give it as scalars");
}

TEST_P(Motion, TransformKeepsAGridsKindWhereItCan) {
  struct Case {
    TransformOptions options;
    OfPosition expected;
    bool keeps_image;
    bool keeps_rectilinear;
  };
  const std::vector<Case> cases{
      {{.scale = {2}, .rotate_z = 90, .point = {1, 0, 0}, .translate = {0, 0, 5}},
       [](Vector p) { return Values{1 - 2 * p.y, 2 * (p.x - 1), 2 * p.z + 5}; },
       true,
       false},
      {{.scale = {1, 1, -3}}, [](Vector p) { return Values{p.x, p.y, -3 * p.z}; }, true, true},
      {{.rotate_vector = {{1, 1, 1}}, .angle = 120},
       [](Vector p) { return Values{p.z, p.x, p.y}; },
       true,
       false},
      {{.matrix = {1, 2, 0, 4, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}},
       [](Vector p) { return Values{p.x + 2 * p.y + 4, p.y, p.z}; },
       false,
       false}};
  for (const auto& [options, expected, keeps_image, keeps_rectilinear] : cases) {
    for (const Geometry& before : every_geometry({{4, 3, 5}})) {
      const Geometry after = transform({before}, options, device()).geometry;
      EXPECT_TRUE(are_near(positions_in(after), values_at(positions_in(before), expected), 1e-5));
      const bool keeps = std::holds_alternative<Image>(before)             ? keeps_image
                         : std::holds_alternative<RectilinearGrid>(before) ? keeps_rectilinear
                                                                           : true;
      EXPECT_EQ(after.index() == before.index(), keeps);
    }
  }
  EXPECT_THROW(transform({}, {.matrix = Values(16, 1)}, device()), UsageError);
  EXPECT_THROW(transform({}, {.angle = 3}, device()), UsageError);
}

TEST_P(Motion, TransformTurnsNormalsAndVectors) {
  const AnyArray diagonal = array_as(ValueType::float64, {1, 1, 0});
  const Dataset input{Image{{{1, 1, 1}}},
                      {{"n", diagonal, 3, Role::normals}, {"other", diagonal, 3}},
                      {{"v", diagonal, 3, Role::vectors}}};
  TransformOptions options{.scale = {-3, 4, 1}, .translate = {9, 9, 9}};
  const Dataset output = transform(input, options, device());
  EXPECT_TRUE(are_near(values_of(output.point_fields, "n"), {-0.8, 0.6, 0}));
  EXPECT_EQ(values_of(output.cell_fields, "v"), (Values{-3, 4, 0}));
  EXPECT_EQ(values_of(output.point_fields, "other"), (Values{1, 1, 0}));
  options.transform_all_input_vectors = true;
  EXPECT_EQ(values_of(transform(input, options, device()).point_fields, "other"),
            (Values{-3, 4, 0}));
}

/// One point, which is also a cell.
Dataset one_tuple() {
  Field stress = make_field<double>("S", {1, 2, 3, 4, 5, 6}, 6);
  stress.component_names = {"Sxx", "Syy", "Szz", "Sxy", "Syz", "Sxz"};
  return {Image{{{1, 1, 1}}, {10, 20, 30}},
          {make_field<std::int16_t>("a", {-7}), make_field<float>("v", {3, 4, 12}, 3), stress,
           make_field<float>("Mass Flow", {-999.9F}),
           make_field<float>("tiny", {0x3p-100F, 0x4p-100F}, 2), make_field<double>("θ", {0.5}),
           make_field<double>("p", {1})},
          {make_field<double>("p", {2}), make_field<double>("c", {5})}};
}

TEST_P(Calculator, KnowsItsLanguage) {
  const double nan = NAN;
  const std::vector<std::pair<std::string, Values>> cases{
      {"1 + 2 * a - 6 / 4", {-14.5}},
      {"[-a^2, 2**3**2, a^-1 * 7, a % 3, (a + 11)^.5, 2^a]", {-49, 512, -1, 2, 2, 0.0078125}},
      {"[a < 0, a <= -8, a > -8, a >= 0, a == -7, a != -7, -9 < a < -8, -9 < a < 0 < 1]",
       {1, 0, 1, 0, 1, 0, 0, 1}},
      {"[a and 0, a or 0, not a, a < 0 && θ > 0, !(a > 0) | 0, if(a, 1, 2)]", {0, 1, 0, 1, 1, 1}},
      {"[mag(v), dot(v, iHat), v.y, v[2], v_X, mag(tiny) * 2^100]", {13, 3, 4, 12, 3, 5}},
      {"cross(v, [0, 0, 1]) + 13 * normalize(v)", {7, 1, 12}},
      {"[S.xz, S[1, 0], S[2][1], S.syy, trace(S), det(S), mises(S)^2]", {6, 4, 5, 2, 6, 101, 234}},
      {"[x, y, coordsZ, coords.x, 2 * 'point:a']", {10, 20, 30, 10, -14}},
      {"[min(a, 1, 2), max(a, nan), clamp(a, -1, 1), sign(a), abs(a), round(θ), floor(θ), ceil(θ)]",
       {-7, nan, -1, -1, 7, 1, 0, 1}},
      {"[isnan(sqrt(a)), isfinite(a / 0), log(a), log(a + 7), exp(-200 * a), log10(1007 + a)]",
       {1, 0, nan, -HUGE_VAL, HUGE_VAL, 3}},
      {"[asin(sin(θ)), acos(cos(θ)), atan(tan(θ)), ln(exp(θ)), tanh(θ) * cosh(θ) / sinh(θ), "
       "atan2(θ, -θ)]",
       {0.5, 0.5, 0.5, 0.5, 1, 0.75 * std::numbers::pi}},
      {"(\"Mass Flow\" == -999.9) + 0 * θ", {1}},
      {"p + a", {-6}},
      {"p + c + x", {17}},
      {"cell:p", {2}}};
  for (const auto& [expression, expected] : cases) {
    const Dataset output = calculator(one_tuple(), {expression}, device());
    const bool is_at_cells = expression == "cell:p" || expression == "p + c + x";
    EXPECT_TRUE(are_near(
        values_of(is_at_cells ? output.cell_fields : output.point_fields, "result"), expected))
        << expression;
  }
}

TEST_P(Calculator, PointsAtMistakes) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"θ + * 2", "column 5 of the expression: expected a value, not '*'"},
      {"2 * (a + 1", "column 5 of the expression: this ( is never closed"},
      {"Mass Flow", "column 6 of the expression: expected an operator, not 'Flow'; a name with"},
      {"a +\n  sqr(a)", "line 2, column 3 of the expression: no function is named 'sqr' (did you"},
      {"1 + b", "column 5 of the expression: no field is named 'b'; the fields are a, v"},
      {"a + c", "column 5 of the expression: c is a cell field among point fields"},
      {"p", "column 1 of the expression: 'p' is both a point and a cell field"},
      {"v + S", "column 3 of the expression: one value has 6 components, and another 3"},
      {"v[3]", "column 2 of the expression: an index here is a number from 0 to 2"},
      {"dot(v)", "column 1 of the expression: dot takes 2 values, not 1"},
      {std::string(101, '(') + "1",
       "column 101 of the expression: it is nested more than 100 deep"},
      {std::string(70000, '1'), "the expression has 70000 bytes, and the limit is 65536"}};
  for (const auto& [expression, message] : cases) {
    const CalculatorOptions options{expression};
    EXPECT_EQ(
        error_of([&] { calculator(one_tuple(), options, device()); }).substr(0, message.size()),
        message);
  }
}

TEST_P(Calculator, TakesLongAndDeepExpressions) {
  std::string sum = "a";
  for (int term = 1; term < 5000; ++term) sum += "+a*" + std::to_string(term % 2);
  std::string nest = "a";
  for (int depth = 0; depth < 100; ++depth) nest.insert(0, std::to_string(depth) + "*a+(") += ")";
  const Dataset output =
      calculator(calculator(one_tuple(), {sum, "sum"}, device()), {nest}, device());
  EXPECT_EQ(values_of(output.point_fields, "sum"), Values{-7 * 2501});
  EXPECT_EQ(values_of(output.point_fields, "result"), Values{-7 * 4951});
}

TEST_P(Calculator, HasCoordinatesOfPointsAndCellsOnEveryGeometry) {
  for (const Extent& extent : {Extent{{23, 19, 17}}, {{1, 300, 2}}}) {
    for (const Geometry& geometry : every_geometry(extent)) {
      const Dataset input = point_to_cell(with_function(geometry, linear), {true}, device());
      const std::string formula = "2 * x - 3 * y + z / 2 + 7";
      EXPECT_TRUE(are_near(values_of(calculator(input, {formula}, device()).point_fields, "result"),
                           values_of(input.point_fields, "f")));
      EXPECT_TRUE(are_near(
          values_of(calculator(input, {formula + " + 0 * cell:f"}, device()).cell_fields, "result"),
          values_of(input.cell_fields, "f")));
    }
  }
}

TEST_P(Calculator, KeepsFloat32AndItsAccuracy) {
  const Dataset input = generate({.size = {41}});
  const Dataset output =
      calculator(input, {"[sin(1e5 * f), cos(9 * f), exp(f), log(f), tanh(f)]", "f"}, device());
  ASSERT_EQ(output.point_fields.size(), 1);
  EXPECT_EQ(output.point_fields[0].values.type(), ValueType::float32);
  Values expected;
  const Array<float> given = input.point_fields[0].values.as<float>();
  for (const float f : given.host()) {
    expected.insert(expected.end(),
                    {std::sin(1e5F * f), std::cos(9 * f), std::exp(f), std::log(f), std::tanh(f)});
  }
  EXPECT_TRUE(are_near(values_of(output.point_fields, "f"), expected, 1e-5));
  expect_same_everywhere(device(), [&](const Device& on) {
    return bytes_of(calculator(input, {"sqrt(f) * 0.1 + f^3 / (f % 0.3)"}, on).point_fields);
  });
}

}  // namespace
}  // namespace sluice::testing
