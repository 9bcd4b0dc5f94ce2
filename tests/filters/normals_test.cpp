#include <sluice/algorithms/error.hpp>
#include <sluice/filters/contour.hpp>
#include <sluice/filters/generate.hpp>
#include <sluice/filters/normals.hpp>

#include "samples.hpp"
#include "support/devices.hpp"

#include <cmath>

namespace sluice::testing {
namespace {

using enum CellType;
using Numbers = std::vector<double>;

SLUICE_DEVICE_SUITE(Normals);

Dataset polydata(const Numbers& points, const std::vector<Cell>& cells,
                 ValueType index = ValueType::int32) {
  Mesh mesh = make_mesh(points, cells, index);
  mesh.is_surface = true;
  return {mesh};
}

/// It faces inward, and has the centre (20, 20, 20) and the radius 16.
Dataset ball() {
  return contour(generate({.kind = GeneratedKind::sphere, .size = {41}}), {.values = {0.8001}});
}

Dataset with_random_windings(const Dataset& surface, ValueType index = ValueType::int32) {
  std::vector<Cell> cells = cells_of(surface);
  const Numbers coins = random_levels(surface.cell_count(), 2, 1);
  for (std::size_t cell = 1; cell < cells.size(); ++cell) {
    if (coins[cell] == 1) std::ranges::reverse(cells[cell].points);
  }
  return polydata(points_of(surface), cells, index);
}

/// The least cosine between a point's normal and the way from `centre` to it.
double least_outward(const Dataset& surface, double centre) {
  const Numbers points = points_of(surface);
  const Numbers normal = values_of(surface.point_fields, "Normals");
  double least = 1;
  for (std::size_t i = 0; i < points.size(); i += 3) {
    const std::array way{points[i] - centre, points[i + 1] - centre, points[i + 2] - centre};
    least = std::min(least, (way[0] * normal[i] + way[1] * normal[i + 1] + way[2] * normal[i + 2]) /
                                std::hypot(way[0], way[1], way[2]));
  }
  return least;
}

TEST_P(Normals, AShellFollowsItsFirstPolygonUnlessItIsOriented) {
  for (const ValueType index : {ValueType::int32, ValueType::int64}) {
    const Dataset mixed = with_random_windings(ball(), index);
    EXPECT_EQ(cells_of(normals(mixed, {}, device())), cells_of(ball()));
    EXPECT_EQ(cells_of(normals(mixed, {.consistent_normals = false}, device())), cells_of(mixed));
    for (const NormalsOptions& options :
         {NormalsOptions{.auto_orient_normals = true}, NormalsOptions{.flip_normals = true}}) {
      const Dataset outward = normals(mixed, options, device());
      EXPECT_GT(least_outward(outward, 20), 0.99);
      EXPECT_NEAR(measure_surface(outward).volume, -measure_surface(ball()).volume, 1e-6);
    }
    EXPECT_EQ(
        cells_of(normals(mixed, {.auto_orient_normals = true, .flip_normals = true}, device())),
        cells_of(ball()));
  }
}

TEST_P(Normals, EachShellIsOrientedAlsoFarAwayAndWithAHole) {
  Numbers points;
  std::vector<Cell> cells;
  for (Id shell = 0; shell < 4; ++shell) {
    const double x = shell < 2 ? 5e6 : -5e6;
    points.insert(points.end(), {x, 0, 0, x + 1, 0, 0, x, 1, 0, x, 0, 1});
    for (std::vector<Id> face : {std::vector<Id>{0, 2, 1}, {0, 1, 3}, {1, 2, 3}}) {
      for (Id& point : face) point += 4 * shell;
      if (shell % 2 == 1) std::ranges::reverse(face);
      cells.push_back({triangle, face});
    }
  }
  const Dataset output = normals(polydata(points, cells), {.auto_orient_normals = true}, device());
  const Numbers normal = values_of(output.cell_fields, "Normals");
  for (int shell = 0; shell < 4; ++shell) EXPECT_EQ(normal[9 * shell + 2], -1) << shell;
}

TEST_P(Normals, AVolumeGivesItsSurfaceWhichSplitsAtSharpEdges) {
  for (const Geometry& grid : every_grid_kind({{3, 3, 3}})) {
    const Dataset cube = with_field(grid, ValueType::float32, Numbers(27));
    const Dataset round = normals(cube, {.split_vertices = true, .feature_angle = 91}, device());
    EXPECT_EQ(round.point_count(), 26);
    EXPECT_NEAR(least_outward(round, 1), 1, 1e-6);

    const Dataset sharp = normals(cube, {.split_vertices = true, .feature_angle = 0}, device());
    ASSERT_EQ(sharp.point_count(), 6 * 9);
    const Numbers of_points = values_of(sharp.point_fields, "Normals");
    const Numbers of_cells = values_of(sharp.cell_fields, "Normals");
    const Numbers ids = values_of(sharp.point_fields, "point id");
    const Numbers points = points_of(sharp);
    const std::vector<Cell> cells = cells_of(sharp);
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
      for (const Id point : cells[cell].points) {
        EXPECT_TRUE(
            std::equal(&of_cells[3 * cell], &of_cells[3 * cell] + 3, &of_points[3 * point]));
        EXPECT_EQ(ids[point],
                  points[3 * point] + 3 * points[3 * point + 1] + 9 * points[3 * point + 2]);
      }
    }
  }
}

TEST_P(Normals, StripsBecomeTrianglesAndWhatHasNoAreaGetsZero) {
  Dataset input = polydata({0, 0, 0, 4, 0, 0, 1, 1, 0, 0, 4, 0, 4, 4, 0, 7, 7, 7},
                           {{line, {5, 0}},
                            {quad, {1, 2, 3, 0}},
                            {triangle, {1, 1, 2}},
                            {triangle_strip, {1, 2, 4, 3}}});
  input.cell_fields = {make_field<int>("id", {0, 1, 2, 3})};
  const Dataset output = normals(input, {.split_vertices = true}, device());
  EXPECT_EQ(values_of(output.cell_fields, "id"), (Numbers{0, 1, 2, 3, 3}));
  EXPECT_EQ(values_of(output.cell_fields, "Normals"),
            (Numbers{0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 1}));
  EXPECT_EQ(values_of(output.point_fields, "Normals"),
            (Numbers{0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0}));
  EXPECT_EQ(normals(polydata({}, {}), {.auto_orient_normals = true}, device()).point_fields.size(),
            1);
  EXPECT_THROW(normals(input, {.feature_angle = NAN}, device()), UsageError);
}

TEST_P(Normals, OneSidedShellsAndFinsAreLeftAlone) {
  const Numbers points{0, 0, 0, 3, 0, 1, 4, 3, 0, 1, 4, 1, -1, 2, 2};
  std::vector<Cell> moebius(5);
  for (Id n = 0; n < 5; ++n) moebius[n] = {triangle, {n, (n + 1) % 5, (n + 2) % 5}};
  EXPECT_EQ(cells_of(normals(polydata(points, moebius), {}, device())), moebius);
  const std::vector<Cell> fins{{triangle, {0, 1, 2}}, {triangle, {0, 1, 3}}, {triangle, {0, 1, 4}}};
  EXPECT_EQ(cells_of(normals(polydata(points, fins), {}, device())), fins);
}

TEST_P(Normals, AreTheSameEverywhere) {
  const Dataset rough = with_random_windings(
      contour(generate({.kind = GeneratedKind::noise, .size = {20}}), {.values = {0.7}}));
  expect_same_everywhere(device(), [&](const Device& on) {
    return bytes_of(normals(rough, {.auto_orient_normals = true, .split_vertices = true}, on));
  });
}

}  // namespace
}  // namespace sluice::testing
