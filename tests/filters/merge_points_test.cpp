#include <sluice/algorithms/error.hpp>
#include <sluice/filters/generate.hpp>
#include <sluice/filters/merge_points/merge_points_kernels.hpp>

#include "support/datasets.hpp"
#include "support/devices.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

namespace sluice::testing {
namespace {

using Doubles = std::vector<double>;
using enum CellType;

Doubles counting(std::size_t size) {
  Doubles numbers(size);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

/// With the fields `id` on the points and `cell` on the cells.
Dataset numbered(const Doubles& points, const std::vector<Cell>& cells = {},
                 bool is_surface = false, ValueType index_type = ValueType::int32) {
  Mesh mesh = make_mesh(points, cells, index_type);
  mesh.is_surface = is_surface;
  return {mesh,
          {make_field("id", counting(points.size() / 3))},
          {make_field("cell", counting(cells.size()))}};
}

Doubles along_x(const Doubles& xs) {
  Doubles points;
  for (const double x : xs) points.insert(points.end(), {x, 0, 0});
  return points;
}

Dataset with_points_as(ValueType type, Dataset dataset) {
  std::get<Mesh>(dataset.geometry).points = array_as(type, points_of(dataset));
  return dataset;
}

Doubles map_of(const Dataset& merged) {
  return values_of(merged.global_fields, "merge_map");
}

/// The rule as it is stated.
Doubles map_by_search(const Doubles& points, double tolerance) {
  std::vector<const double*> survivors;
  Doubles map;
  for (std::size_t first = 0; first < points.size(); first += 3) {
    const double* point = &points[first];
    const auto found = std::ranges::find_if(survivors, [&](const double* other) {
      const double x = other[0] - point[0];
      const double y = other[1] - point[1];
      const double z = other[2] - point[2];
      return std::sqrt(x * x + y * y + z * z) <= tolerance;
    });
    map.push_back(static_cast<double>(found - survivors.begin()));
    if (found == survivors.end()) survivors.push_back(point);
  }
  return map;
}

/// Points on a lattice of that many steps a side, each moved by up to `jitter` half of the time.
Doubles random_points(Id count, unsigned steps, double jitter, std::mt19937& random) {
  Doubles points;
  for (Id point = 0; point < count; ++point) {
    const double reach = random() % 2 == 0 ? jitter : 0;
    for (int axis = 0; axis < 3; ++axis) {
      points.push_back(static_cast<double>(random() % steps) - 3 +
                       reach * std::uniform_real_distribution(-1.0, 1.0)(random));
    }
  }
  return points;
}

std::vector<Cell> random_surface(Id cells, Id points, std::mt19937& random) {
  std::vector<Cell> result;
  for (const auto& [type, size] : {std::pair{vertex, 1},
                                   {line, 2},
                                   {polyline, 4},
                                   {triangle, 3},
                                   {quad, 4},
                                   {polygon, 7},
                                   {triangle_strip, 4}}) {
    for (Id cell = 0; cell < cells / 7; ++cell) {
      result.push_back({type, std::vector<Id>(size)});
      const auto near = static_cast<Id>(random() % points);
      for (Id& point : result.back().points)
        point = (near + static_cast<Id>(random() % 9)) % points;
    }
  }
  return result;
}

SLUICE_DEVICE_SUITE(MergePoints);

TEST_P(MergePoints, TheLowestUsedIdSurvivesWithItsData) {
  const Dataset input =
      numbered(along_x({5, 0, 1, 5, 1, 7, 5, 9}), {{triangle, {4, 5, 6}}, {triangle, {1, 2, 3}}});
  const Dataset merged = merge_points(input, {.map = true}, device());
  EXPECT_EQ(points_of(merged), along_x({0, 1, 5, 7}));
  EXPECT_EQ(values_of(merged.point_fields, "id"), (Doubles{1, 2, 3, 5}));
  EXPECT_EQ(cells_of(merged), (std::vector<Cell>{{triangle, {1, 3, 2}}, {triangle, {0, 1, 2}}}));
  EXPECT_EQ(map_of(merged), (Doubles{-1, 0, 1, 2, 1, 3, 2, -1}));
  EXPECT_TRUE(merge_points(input, {.carry = FieldNames::none()}, device()).point_fields.empty());
}

TEST_P(MergePoints, MinusZeroIsZeroAndWhatIsNotFiniteEqualsNothing) {
  const Dataset cloud = numbered(along_x({0, NAN, -0.0, NAN, HUGE_VAL, HUGE_VAL, 4}));
  for (const ValueType type : {ValueType::float32, ValueType::float64}) {
    for (const double tolerance : {0.0, 0.5}) {
      const MergePointsOptions options{.tolerance = tolerance, .relative = true, .map = true};
      EXPECT_EQ(map_of(merge_points(with_points_as(type, cloud), options, device())),
                (Doubles{0, 1, 0, 2, 3, 4, 5}));
    }
  }
}

TEST_P(MergePoints, TheToleranceIsInclusiveAndNotTransitive) {
  const auto map = [](const Doubles& points, double tolerance, bool relative = false) {
    return map_of(merge_points(numbered(points), {tolerance, relative, false, true}, device()));
  };
  EXPECT_EQ(map(along_x({0, 0.75, 1.5, 2.25}), 1), (Doubles{0, 0, 1, 1}));
  EXPECT_EQ(map(along_x({0.75, 0, 1.5, 2.25}), 1), (Doubles{0, 0, 0, 1}));
  EXPECT_EQ(map({0, 0, 0, 3, 4, 0, 0, 4, 3.001}, 5), (Doubles{0, 0, 1}));
  EXPECT_EQ(map(along_x({0, 1, 4}), 0.25, true), (Doubles{0, 0, 1}));
  EXPECT_EQ(map(along_x({0, 1, 4}), 0.24, true), (Doubles{0, 1, 2}));
}

TEST_P(MergePoints, WorksAtTheEndsOfTheRangeOfDoubles) {
  const auto map = [](const Doubles& xs, double tolerance) {
    return map_of(merge_points(numbered(along_x(xs)), {tolerance, false, false, true}, device()));
  };
  EXPECT_EQ(map({0, 1e-200, 3e-200, 1, 1e300, 1e300, -DBL_MAX}, 2e-200),
            (Doubles{0, 0, 1, 2, 3, 3, 4}));
  EXPECT_EQ(map({0, 5e-324, 1e-323}, 5e-324), (Doubles{0, 0, 1}));
  EXPECT_EQ(map({-DBL_MAX, DBL_MAX, 0, 1e308}, DBL_MAX), (Doubles{0, 1, 0, 1}));
  EXPECT_EQ(map({0, 1e200, 3e200, DBL_MAX}, 2e200), (Doubles{0, 0, 1, 2}));
  for (int power = 50; power < 62; ++power) {
    const double far = std::ldexp(1.0, power);
    const Doubles xs{std::nextafter(far, 0.0), far, std::nextafter(far, DBL_MAX), -far, far};
    EXPECT_EQ(map(xs, 1), map_by_search(along_x(xs), 1)) << power;
  }
}

TEST_P(MergePoints, AgreesWithTheRuleOnRandomClouds) {
  std::mt19937 random(1);
  for (const Id count : {0, 1, 63, 65, 2049, 6000}) {
    for (const ValueType type : {ValueType::float32, ValueType::float64}) {
      const Dataset cloud = with_points_as(type, numbered(random_points(count, 9, 0.01, random)));
      for (const double tolerance : {0.0, 1e-9, 0.01, 0.1, 1.0, 2.5, 7.0, 100.0}) {
        const Doubles expected = map_by_search(points_of(cloud), tolerance);
        for (const ValueType ids : {ValueType::int32, ValueType::int64}) {
          const MergePointsOptions options{.tolerance = tolerance, .map = true};
          EXPECT_TRUE(map_of(merge_points_on(device(), cloud, options, ids)) == expected)
              << count << " points within " << tolerance;
        }
      }
    }
  }
}

TEST_P(MergePoints, FindsRepeatsHoweverFarApart) {
  std::mt19937 random(2);
  const Doubles points = random_points(300000, 50, 0, random);
  std::map<std::array<double, 3>, double> new_ids;
  Doubles expected;
  for (std::size_t i = 0; i < points.size(); i += 3) {
    const std::array position{points[i], points[i + 1], points[i + 2]};
    expected.push_back(new_ids.emplace(position, new_ids.size()).first->second);
  }
  for (const double tolerance : {0.0, 0.5}) {
    const MergePointsOptions options{.tolerance = tolerance, .map = true};
    EXPECT_TRUE(map_of(merge_points(numbered(points), options, device())) == expected);
  }
}

TEST_P(MergePoints, ALongChainLosesEveryOtherPointEvenBesideAnOutlier) {
  Doubles xs = counting(200000);
  Doubles expected = xs;
  for (double& id : expected) id = std::floor(id / 2);
  xs.push_back(1e30);
  expected.push_back(100000);
  const Dataset chain = numbered(along_x(xs));
  EXPECT_TRUE(map_of(merge_points(chain, {.tolerance = 1.5, .map = true}, device())) == expected);
  EXPECT_EQ(merge_points(chain, {.tolerance = 1e6}, device()).point_count(), 2);
}

TEST_P(MergePoints, AveragesPositionsAndRealFieldsOnly) {
  Dataset cloud = numbered(along_x({0, 0.75, 1.5, 2.25, 0.75}));
  cloud.point_fields = {make_field<float>("pair", {1, INFINITY, 2, 1, 3, NAN, 4, 1, 6, 1}, 2),
                        make_field<double>("same", Doubles(5, 0.1)),
                        make_field<int>("label", {7, 8, 9, 10, 11}),
                        string_field("name", {"a", "b", "c", "d", "e"})};
  const Dataset merged = merge_points(cloud, {.tolerance = 1, .average = true}, device());
  EXPECT_EQ(points_of(merged), along_x({0.5, 1.875}));
  const Doubles pairs = values_of(merged.point_fields, "pair");
  EXPECT_EQ(Doubles(pairs.begin(), pairs.begin() + 3), (Doubles{3, HUGE_VAL, 3.5}));
  EXPECT_TRUE(std::isnan(pairs.at(3)));
  EXPECT_EQ(values_of(merged.point_fields, "same"), (Doubles{0.1, 0.1}));
  EXPECT_EQ(values_of(merged.point_fields, "label"), (Doubles{7, 9}));
  EXPECT_EQ(values_of(merged.point_fields, "name"), (Doubles{0, 2}));
}

TEST_P(MergePoints, AveragesLargeGroups) {
  Doubles xs(9001);
  for (std::size_t i = 0; i < xs.size(); ++i) xs[i] = static_cast<double>(i % 3);
  for (const ValueType ids : {ValueType::int32, ValueType::int64}) {
    const Dataset merged = merge_points_on(device(), numbered(along_x(xs)), {.average = true}, ids);
    EXPECT_EQ(values_of(merged.point_fields, "id"), (Doubles{4500, 4499.5, 4500.5}));
  }
}

TEST_P(MergePoints, CellsOfASurfaceLoseRepeatedPoints) {
  const std::vector<Cell> cells{{poly_vertex, {1, 3}},         {line, {1, 3}},
                                {polyline, {0, 1, 3, 2, 0}},   {polyline, {1, 3, 2}},
                                {triangle, {0, 1, 3}},         {quad, {0, 1, 3, 2}},
                                {polygon, {1, 0, 2, 4, 3}},    {triangle_strip, {0, 1, 3, 0}},
                                {triangle_strip, {0, 1, 3, 2}}};
  const std::vector<Cell> expected{{poly_vertex, {1, 1}}, {polyline, {0, 1, 2, 0}},
                                   {line, {1, 2}},        {triangle, {0, 1, 2}},
                                   {quad, {1, 0, 2, 3}},  {triangle_strip, {0, 1, 1, 2}}};
  for (const ValueType index_type : {ValueType::int32, ValueType::int64}) {
    const Dataset merged =
        merge_points(numbered(along_x({0, 1, 2, 1, 4}), cells, true, index_type), {}, device());
    EXPECT_EQ(cells_of(merged), expected);
    EXPECT_EQ(values_of(merged.cell_fields, "cell"), (Doubles{0, 2, 3, 5, 6, 8}));
  }
}

TEST_P(MergePoints, APolygonOfTwoPointsStaysUnlessTheyMerge) {
  const Dataset input = numbered(along_x({0, 1, 1}), {{polygon, {0, 2}}, {polygon, {1, 2}}}, true);
  EXPECT_EQ(cells_of(merge_points(input, {}, device())), (std::vector<Cell>{{polygon, {0, 1}}}));
}

TEST_P(MergePoints, ALargePolygonLosesRepeatedPoints) {
  Doubles xs = counting(100000);
  Cell twice_around{polygon, {xs.begin(), xs.end()}};
  const Cell once{polygon, {xs.begin(), xs.begin() + 50000}};
  for (double& x : xs) x = std::fmod(x, 50000);
  const Dataset input = numbered(along_x(xs), {twice_around, twice_around}, true);
  EXPECT_TRUE(cells_of(merge_points(input, {}, device())) == std::vector(2, once));
}

TEST_P(MergePoints, ACollapsedTriangleTakesItsOwnPointsWithIt) {
  const Dataset input =
      numbered(along_x({9, 9, 8, 0, 1, 2}), {{triangle, {0, 1, 2}}, {triangle, {3, 4, 5}}}, true);
  const Dataset merged = merge_points(input, {.map = true}, device());
  EXPECT_EQ(cells_of(merged), (std::vector<Cell>{{triangle, {0, 1, 2}}}));
  EXPECT_EQ(values_of(merged.cell_fields, "cell"), Doubles{1});
  EXPECT_EQ(map_of(merged), (Doubles{-1, -1, -1, 0, 1, 2}));
  const Dataset speck = merge_points(input, {.tolerance = 100}, device());
  EXPECT_EQ(speck.point_count(), 1);
  EXPECT_EQ(speck.cell_count(), 0);
}

TEST_P(MergePoints, CellsOfAnUnstructuredGridAllStay) {
  const Dataset input = numbered(along_x({7, 0, 1, 1, 2, 3}),
                                 {{triangle, {1, 2, 3}},
                                  {quadratic_edge, {2, 3, 4}},
                                  {polyhedron, {1, 3, 4, 5}, {{1, 3, 4}, {1, 5, 3}, {3, 5, 4}}}});
  EXPECT_EQ(cells_of(merge_points(input, {}, device())),
            (std::vector<Cell>{{triangle, {0, 1, 1}},
                               {quadratic_edge, {1, 1, 2}},
                               {polyhedron, {0, 1, 2, 3}, {{0, 1, 2}, {0, 3, 1}, {1, 3, 2}}}}));
}

TEST_P(MergePoints, ClosesTheSeamOfAGrid) {
  const Doubles ring{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1, 1, 0, 1, 0, 1, 1, 0, 0, 1};
  const Dataset grid{CurvilinearGrid{{{4, 2, 1}}, Array<double>::copy_of(ring)}};
  const Dataset merged = merge_points(grid, {.map = true}, device());
  EXPECT_EQ(map_of(merged), (Doubles{0, 1, 2, 0, 3, 4, 5, 3}));
  EXPECT_EQ(cells_of(merged).at(2), (Cell{quad, {2, 0, 3, 5}}));
  const Dataset image = generate({.size = {4, 4, 1}});
  EXPECT_EQ(merge_points(image, {.tolerance = 1}, device()).point_count(), 8);
}

TEST_P(MergePoints, WhatIsHiddenTakesNoPartAndDuplicatesKeepTheirFlag) {
  const std::string ghosts(ghost::field_name);
  const Doubles points = along_x({0, 1, 0, 1, 2, 3});
  const Field of_points = make_field<std::uint8_t>(ghosts, {0, 0, 0, 1, 0, ghost::hidden_point});
  Dataset mesh = numbered(points, {{line, {0, 1}}, {line, {2, 3}}, {line, {4, 5}}});
  mesh.point_fields.push_back(of_points);
  mesh.cell_fields.push_back(make_field<std::uint8_t>(ghosts, {ghost::hidden_cell, 1, 0}));
  const Dataset merged = merge_points(mesh, {.map = true}, device());
  EXPECT_EQ(map_of(merged), (Doubles{-1, -1, 0, 1, -1, -1}));
  EXPECT_EQ(values_of(merged.point_fields, ghosts), (Doubles{0, 1}));
  EXPECT_EQ(values_of(merged.cell_fields, ghosts), Doubles{1});

  Dataset cloud = numbered(points);
  cloud.point_fields.push_back(of_points);
  EXPECT_EQ(map_of(merge_points(cloud, {.map = true}, device())), (Doubles{0, 1, 0, 1, 2, -1}));
}

TEST_P(MergePoints, MergingTwiceChangesNothing) {
  std::mt19937 random(3);
  for (const bool is_surface : {true, false}) {
    for (const double tolerance : {0.0, 0.3, 1.5, 4.0}) {
      const Dataset input = numbered(random_points(3000, 8, 0.2, random),
                                     random_surface(700, 3000, random), is_surface);
      const Dataset once = merge_points(input, {.tolerance = tolerance}, device());
      EXPECT_LT(once.point_count(), input.point_count());
      EXPECT_TRUE(bytes_of(merge_points(once, {.tolerance = tolerance}, device())) ==
                  bytes_of(once));
    }
  }
}

TEST_P(MergePoints, IsTheSameEverywhere) {
  std::mt19937 random(4);
  const Id count = 100000;
  Dataset input =
      numbered(random_points(count, 25, 0.2, random), random_surface(70000, count, random), true);
  input.point_fields.push_back(make_field("noise", random_points(count, 1000, 1, random), 3));
  for (const double tolerance : {0.0, 0.25, 1.5, 12.0}) {
    const MergePointsOptions options{.tolerance = tolerance, .average = true, .map = true};
    expect_same_everywhere(
        device(), [&](const Device& on) { return bytes_of(merge_points(input, options, on)); });
  }
}

// Needs 17 GiB. Run it with --gtest_also_run_disabled_tests.
TEST_P(MergePoints, DISABLED_TakesMoreThan2To31Corners) {
  const Id triangles = (Id{1} << 31) / 3 + 100;
  Array<std::int32_t> corners(3 * triangles);
  const std::span ids = corners.host_for_writing();
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = static_cast<std::int32_t>(i % 3);
  std::ranges::copy(std::array{0, 1, 3, 4, 2, 3}, ids.end() - 6);
  const Dataset input{Mesh{Array<double>::copy_of(along_x({0, 1, 2, 1, 4})),
                           Cells::uniform(triangle, 3, corners), true}};
  const Cells cells = std::get<Mesh>(merge_points(input, {}, device()).geometry).cells;
  ASSERT_EQ(cells.count, triangles - 1);
  EXPECT_EQ(cells.connectivity.value_at(3 * cells.count - 3), 3);
  EXPECT_EQ(cells.connectivity.value_at(3 * cells.count - 1), 1);
}

// Needs 60 GiB.
TEST_P(MergePoints, DISABLED_TakesMoreThan2To31Points) {
  const Id count = (Id{1} << 31) + 100;
  Array<float> points(3 * count);
  const std::span xyz = points.host_for_writing();
  for (std::size_t i = 0; i < xyz.size(); ++i) xyz[i] = static_cast<float>(i % 30);
  xyz.back() = -1;
  for (const double tolerance : {0.0, 0.5}) {
    const Dataset merged = merge_points({Mesh{points}}, {tolerance, false, false, true}, device());
    EXPECT_EQ(merged.point_count(), 11);
    EXPECT_EQ(merged.global_fields.at(0).values.value_at(count - 2), (count - 2) % 10);
    EXPECT_EQ(merged.global_fields.at(0).values.value_at(count - 1), 10);
  }
}

TEST_P(MergePoints, RefusesAToleranceThatIsNoDistance) {
  for (const double tolerance : Doubles{-1, NAN, HUGE_VAL}) {
    EXPECT_THROW(merge_points(numbered({}), {.tolerance = tolerance}, device()), UsageError);
  }
}

}  // namespace
}  // namespace sluice::testing
