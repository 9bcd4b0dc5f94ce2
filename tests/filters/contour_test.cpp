#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/monitor.hpp>
#include <sluice/filters/contour.hpp>
#include <sluice/filters/generate.hpp>
#include <sluice/filters/threshold.hpp>

#include "filters/samples.hpp"
#include "support/devices.hpp"

#include <cmath>
#include <numbers>
#include <set>

namespace sluice::testing {
namespace {

SLUICE_DEVICE_SUITE(Contour);

using Values = std::vector<double>;

void expect_closed(const Dataset& surface) {
  const SurfaceMeasures measures = measure_surface(surface);
  EXPECT_EQ(measures.unmatched_edges, 0);
  EXPECT_EQ(measures.unused_points, 0);
  EXPECT_EQ(measures.collapsed_cells, 0);
  EXPECT_GT(measures.volume, 0);
}

std::multiset<std::array<float, 3>> point_set(const Dataset& surface) {
  const Values points = points_of(surface);
  std::multiset<std::array<float, 3>> set;
  for (std::size_t i = 0; i < points.size(); i += 3) {
    set.insert({static_cast<float>(points[i]), static_cast<float>(points[i + 1]),
                static_cast<float>(points[i + 2])});
  }
  return set;
}

Dataset peak(const Geometry& grid, ValueType type = ValueType::float32) {
  Values f(27);
  f[13] = 1;
  return with_field(grid, type, f);
}

TEST_P(Contour, APeakGivesAnOctahedronInEveryType) {
  for (int type = 0; type < 10; ++type) {
    const Dataset surface = contour(peak(Image{{{3, 3, 3}}}, static_cast<ValueType>(type)),
                                    {.values = {0.5}}, device());
    EXPECT_EQ(surface.cell_count(), 8);
    EXPECT_EQ(values_of(surface.point_fields, "f"), Values(6, 0.5));
    EXPECT_NEAR(measure_surface(surface).volume, 1.0 / 6, 1e-12);
  }
}

TEST_P(Contour, FacesOutwardInMirroredGrids) {
  const Extent extent{{3, 3, 3}};
  const AnyArray up = array_as(ValueType::float64, {0, 1, 2});
  const Image mirrored{extent, {}, {1, -1, 1}};
  const Dataset explicit_points = threshold(peak(mirrored), {});
  for (const Geometry& grid : std::vector<Geometry>{
           mirrored, Image{extent, {}, {1, 1, 1}, {0, 1, 0, 1, 0, 0, 0, 0, 1}},
           RectilinearGrid{extent, {up, up, array_as(ValueType::float64, {2, 1, 0})}},
           CurvilinearGrid{extent, std::get<Mesh>(explicit_points.geometry).points},
           explicit_points.geometry}) {
    EXPECT_NEAR(measure_surface(contour(peak(grid), {.values = {0.5}}, device())).volume, 1.0 / 6,
                1e-12);
  }
}

TEST_P(Contour, RandomLevelSetsAreClosedAndAlikeOnGridsAndMeshes) {
  unsigned seed = 0;
  for (const std::array<Id, 3>& size :
       std::vector<std::array<Id, 3>>{{5, 9, 8}, {64, 4, 5}, {66, 5, 4}, {131, 4, 4}}) {
    const Extent extent{size};
    const Values f = with_boundary(random_levels(extent.point_count(), 5, ++seed), extent, 0);
    for (const Number level : {2.0, 2.5}) {
      const Dataset of_cells =
          contour(threshold(with_field(Image{extent}, ValueType::int16, f), {}),
                  {.values = {level}}, device());
      expect_closed(of_cells);
      for (const Geometry& grid : every_grid_kind(extent)) {
        const Dataset surface =
            contour(with_field(grid, ValueType::float32, f), {.values = {level}}, device());
        expect_closed(surface);
        EXPECT_EQ(point_set(surface), point_set(of_cells));
        EXPECT_EQ(values_of(surface.cell_fields, "cell id"),
                  values_of(of_cells.cell_fields, "cell id"));
      }
    }
  }
}

TEST_P(Contour, IsClosedAcrossCellsOfDifferentShapes) {
  const Extent extent{{8, 7, 6}};
  for (unsigned seed = 0; seed < 6; ++seed) {
    const Values f = with_boundary(random_levels(extent.point_count(), 5, seed), extent, 0);
    const Dataset input = with_field(mixed_mesh(extent, seed), ValueType::float64, f);
    expect_closed(contour(input, {.values = {2.5}}, device()));
    expect_closed(contour(input, {.values = {2}}, device()));
    expect_same_everywhere(device(), [&](const Device& on) {
      return bytes_of(contour(input, {.values = {1, 2.5}, .normals = true}, on));
    });
  }
}

TEST_P(Contour, HolesLeaveNoUnusedPointsAndMatchTheMesh) {
  for (const std::array<Id, 3>& size :
       std::vector<std::array<Id, 3>>{{67, 5, 4}, {1, 70, 9}, {1, 1, 150}}) {
    const Extent extent{size};
    Values f = random_levels(extent.point_count(), 5, 7);
    for (std::size_t point = 3; point < f.size(); point += 37)
      f[point] = point % 2 == 0 ? NAN : HUGE_VAL;
    Dataset grid = with_field(Image{extent}, ValueType::float32, f);
    Values flags = random_levels(grid.cell_count(), 8, 8);
    for (double& flag : flags) flag = flag == 0 ? ghost::hidden_cell : 0;
    const Field ghosts{"vtkGhostType", array_as(ValueType::uint8, flags)};
    Dataset mesh = threshold(grid, {.field = "point id"});
    grid.cell_fields.push_back(ghosts);
    mesh.cell_fields.push_back(ghosts);

    const Dataset surface = contour(grid, {.values = {2}}, device());
    EXPECT_GT(surface.cell_count(), 10);
    EXPECT_EQ(measure_surface(surface).unused_points, 0);
    EXPECT_EQ(values_of(surface.cell_fields, "vtkGhostType"), Values(surface.cell_count(), 0));
    EXPECT_EQ(point_set(surface), point_set(contour(mesh, {.values = {2}}, device())));
  }
}

TEST_P(Contour, IntegersPast2To53AreExact) {
  constexpr Id big = Id{1} << 60;
  const Dataset line{Image{{{2, 1, 1}}}, {make_field<Id>("f", {big, big + 4})}};
  EXPECT_EQ(points_of(contour(line, {.values = {big + 1}}, device())), (Values{0.25, 0, 0}));
  const Dataset huge{Image{{{2, 1, 1}}}, {make_field<double>("f", {-1.5e308, 1.5e308})}};
  EXPECT_EQ(points_of(contour(huge, {.values = {0}}, device())), (Values{0.5, 0, 0}));
}

TEST_P(Contour, QuantitiesAreInterpolatedAndIdsAreNot) {
  Dataset line = with_field(Image{{{2, 1, 1}}}, ValueType::uint8, {0, 4});
  line.point_fields.push_back(make_field<float>("v", {0, 10, 8, 30}, 2));
  line.point_fields.push_back(make_field<int>("label", {100, 200}));
  const Dataset result = contour(line, {.values = {3, 2, 1}}, device());
  EXPECT_EQ(values_of(result.point_fields, "f"), (Values{3, 2, 1}));
  EXPECT_EQ(values_of(result.point_fields, "v"), (Values{6, 25, 4, 20, 2, 15}));
  EXPECT_EQ(values_of(result.point_fields, "label"), (Values{200, 100, 100}));
  EXPECT_EQ(
      values_of(contour(line, {.field = "label", .values = {140}}, device()).point_fields, "f"),
      Values{2});
  EXPECT_EQ(values_of(contour(line, {.count = 3}, device()).point_fields, "f"), (Values{1, 2, 3}));
}

TEST_P(Contour, ManyValuesComeOutInTheOrderGiven) {
  const Dataset input = generate({.size = {20}});
  ContourOptions options;
  Values expected;
  for (int i = 0; i < 20; ++i) {
    options.values.push_back(1 - 0.1 * i);
    std::ranges::copy(points_of(contour(input, {.values = {options.values.back()}}, device())),
                      std::back_inserter(expected));
  }
  const Dataset all = contour(input, options, device());
  EXPECT_EQ(points_of(all), expected);
  EXPECT_EQ(measure_surface(all).unused_points, 0);
}

TEST_P(Contour, NormalsPointTowardLowerValues) {
  const Dataset ball = generate({GeneratedKind::sphere, {21}});
  std::vector<Dataset> inputs{threshold(ball, {})};
  for (const Geometry& grid : every_grid_kind({{21, 21, 21}}))
    inputs.push_back({grid, ball.point_fields});
  for (const Dataset& input : inputs) {
    const Dataset surface = contour(input, {.values = {0.77}, .normals = true}, device());
    const Values points = points_of(surface);
    const Values normals = values_of(surface.point_fields, "Normals");
    ASSERT_EQ(normals.size(), points.size());
    for (std::size_t i = 0; i < points.size(); ++i)
      ASSERT_NEAR(normals[i], (10 - points[i]) / 7.7, 0.15);
    EXPECT_NEAR(measure_surface(surface).area / (4 * std::numbers::pi * 7.7 * 7.7), 1, 0.01);
  }
}

TEST_P(Contour, NeitherTheIndexNorTheDeviceChangesTheOutput) {
  const Extent extent{{193, 90, 81}};
  Values f = values_of(generate({GeneratedKind::sphere, {193, 90, 81}}).point_fields, "f");
  for (double& value : f) value = std::max(100 - std::floor(400 * value), 0.0);
  // A plateau that begins where a brick does, and a hole.
  for (Id k = 8; k < 17; ++k) {
    for (Id j = 8; j < 17; ++j) std::fill_n(f.begin() + 64 + 193 * (j + 90 * k), 66, 20);
  }
  const Dataset scan = with_field(Image{extent}, ValueType::uint8, f);
  f[96 + 193 * (45 + 90 * 21)] = NAN;
  for (const Dataset& input : {scan, with_field(Image{extent}, ValueType::float32, f),
                               threshold(scan, {.min = 10, .keep = Keep::any})}) {
    ContourOptions options{.values = {20, 55.5, 95}, .normals = true, .index = IndexUse::off};
    const Dataset plain = contour(input, options, device());
    EXPECT_GT(plain.cell_count(), 1000);
    options.index = IndexUse::on;
    expect_same_everywhere(device(),
                           [&](const Device& on) { return bytes_of(contour(input, options, on)); });
    EXPECT_TRUE(bytes_of(contour(input, options, device())) == bytes_of(plain));
  }
}

TEST_P(Contour, TheIndexIsBuiltAtTheSecondQueryAndDroppedByAWrite) {
  struct Counter : Monitor {
    int builds = 0;
    void step_started(std::string_view name, std::size_t) override {
      builds += name == "index bricks" ? 1 : 0;
    }
  } counter;
  const MonitorScope scope(counter);
  const Dataset input = generate({GeneratedKind::sphere, {40}});
  for (const int builds : {0, 1, 1}) {
    contour(input, {.values = {0.2}}, device());
    EXPECT_EQ(counter.builds, builds);
  }
  input.point_fields[0].values.as<float>().host_for_writing()[0] = -100;
  EXPECT_EQ(contour(input, {.values = {-50}, .index = IndexUse::on}, device()).cell_count(), 1);
}

TEST_P(Contour, RefusesWhatMakesNoSense) {
  const Dataset input = peak(Image{{{3, 3, 3}}});
  EXPECT_THROW(contour(input, {.field = "cell id", .values = {1}}, device()), Error);
  EXPECT_THROW(contour(input, {.values = {NAN}}, device()), UsageError);
  EXPECT_THROW(contour(input, {.values = {1}, .count = 2}, device()), UsageError);
  EXPECT_THROW(contour(input, {.count = 1'000'000}, device()), UsageError);
}

}  // namespace
}  // namespace sluice::testing
