// Slices, crops, and the caps of contours.

#include <sluice/algorithms/error.hpp>
#include <sluice/filters/contour.hpp>
#include <sluice/filters/crop.hpp>
#include <sluice/filters/slice.hpp>
#include <sluice/filters/threshold.hpp>

#include "filters/samples.hpp"
#include "filters/solids.hpp"
#include "support/devices.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace sluice::testing {
namespace {

SLUICE_DEVICE_SUITE(Slice);
SLUICE_DEVICE_SUITE(Crop);
SLUICE_DEVICE_SUITE(Caps);

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Triple = std::array<double, 3>;

/// Each point's x, y and z.
std::vector<double> positions_in(const Dataset& dataset) {
  return points_of(threshold(dataset, {.field = "point id", .keep = Keep::points}));
}

TEST_P(Slice, GoesThroughTheCentreAndFacesAlongTheNormal) {
  for (const Geometry& geometry : every_kind({{131, 4, 5}})) {
    const Dataset input = with_noise(geometry, 3);
    const Dataset across = slice(input, {}, device());
    EXPECT_EQ(across.point_count(), 20);
    EXPECT_EQ(points_of(across)[0], 65);
    for (const double slope : {1.0, 0.3, 20.0}) {
      const SurfaceMeasures slanted =
          measure_surface(slice(input, {.normal = {1, slope, 0}}, device()));
      EXPECT_NEAR(slanted.area, 12 * std::hypot(1, slope), 1e-3);
      EXPECT_NEAR(slanted.facing[0], 12, 1e-3);
      EXPECT_EQ(slanted.collapsed_cells + slanted.unused_points, 0);
    }
  }
}

TEST_P(Slice, OfAGridCarriesWhatItsMeshWould) {
  const Dataset grid = with_noise(Image{.extent = {{70, 6, 5}, {3, -2, 1}},
                                        .origin = {5e5, 6e6, 0},
                                        .spacing = {2, -3, 1},
                                        .direction = {0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1}},
                                  9);
  const auto sorted_values = [&](const Dataset& input) {
    std::vector<double> f =
        values_of(slice(input, {.normal = {1, 2, 3.3}, .count = 3}, device()).point_fields, "f");
    std::ranges::sort(f);
    return f;
  };
  EXPECT_GT(sorted_values(grid).size(), 100U);
  EXPECT_THAT(sorted_values(grid),
              ::testing::Pointwise(DoubleNear(1e-6), sorted_values(threshold(grid, {}))));
}

TEST_P(Slice, FindsBothEndsOfTheDataDespiteRounding) {
  const Dataset grid = with_noise(Image{.extent = {{3, 3, 4}}, .spacing = {1, 1, 0.1}}, 3);
  for (const Dataset& input : {grid, threshold(grid, {})}) {
    for (const double z : {0.0, 0.1, 0.3}) {
      for (const double up : {1.0, -1.0}) {
        const Dataset layer =
            slice(input, {.origin = Triple{0, 0, z}, .normal = {0, 0, up}}, device());
        EXPECT_EQ(layer.point_count(), 9) << z;
        EXPECT_EQ(measure_surface(layer).area, 4) << z;
      }
    }
    EXPECT_EQ(
        slice(input, {.origin = Triple{0, 0, 0.31}, .normal = {0, 0, 1}}, device()).cell_count(),
        0);
  }
}

TEST_P(Slice, SpreadsItsPlanesInsideTheData) {
  const Dataset marks = slice(with_noise(Image{{{11, 1, 1}}}, 3), {.count = 3}, device());
  EXPECT_THAT(points_of(marks), ElementsAre(2.5, 0, 0, 5, 0, 0, 7.5, 0, 0));
  EXPECT_THAT([] { check(SliceOptions{.origin = Triple{}, .count = 2}); },
              ThrowsMessage<UsageError>(HasSubstr("not both")));
}

TEST_P(Crop, KeepsPointsWhereTheyWere) {
  std::vector<Geometry> grids = every_grid_kind({{9, 4, 3}});
  grids.emplace_back(Image{.extent = {{9, 4, 3}},
                           .origin = {1, 2, 3},
                           .spacing = {2, -1, 4},
                           .direction = {0, -1, 0, 1, 0, 0, 0, 0, 1}});
  for (const Geometry& grid : grids) {
    const Dataset input = with_noise(grid, 3);
    const Dataset part = crop(
        input, {.extent = std::array<Id, 6>{1, 8, 2, 99, 2, 2}, .stride = {3, 1, 1}}, device());
    const std::vector<double> ids = values_of(part.point_fields, "point id");
    EXPECT_THAT(ids, ElementsAre(91, 94, 97, 100, 103, 106));
    EXPECT_THAT(values_of(part.cell_fields, "cell id"), ElementsAre(41, 44));
    const std::vector<double> before = positions_in(input);
    const std::vector<double> after = positions_in(part);
    for (std::size_t i = 0; i < after.size(); ++i)
      EXPECT_EQ(after[i], before[3 * static_cast<std::size_t>(ids[i / 3]) + i % 3]);
  }
}

TEST_P(Crop, GoesByTheGridsOwnIndices) {
  const Dataset input = with_noise(Image{{{4, 2, 1}, {-2, 10, 0}}}, 3);
  const Dataset part = crop(input, {.extent = std::array<Id, 6>{-1, 0, 11, 11, 0, 0}}, device());
  EXPECT_EQ(*extent_of(part.geometry), (Extent{{2, 1, 1}, {-1, 11, 0}}));
  EXPECT_THAT(values_of(part.point_fields, "point id"), ElementsAre(5, 6));
  const Dataset nothing = crop(input, {.extent = std::array<Id, 6>{0, 1, 0, 1, 0, 0}}, device());
  EXPECT_EQ(nothing.point_count() + nothing.cell_fields[0].tuple_count(), 0);
  EXPECT_THAT([&] { crop(threshold(input, {}), {}, device()); },
              ThrowsMessage<Error>(HasSubstr("clip")));
}

TEST_P(Caps, CloseEachSolidAroundItsTop) {
  constexpr double level = 0.3;
  for (auto [type, points, base, height, is_cone] : every_solid()) {
    for (const char* handedness : {"as it is", "mirrored"}) {
      SCOPED_TRACE(std::string(info_of(type).name) + ", " + handedness);
      const SurfaceMeasures top = measure_surface(
          contour(one_cell(type, points, 2), {.values = {level}, .caps = true}, device()));
      EXPECT_EQ(top.unmatched_edges, 0);
      EXPECT_NEAR(top.volume, is_cone ? base / 3 * std::pow(1 - level, 3) : base * (height - level),
                  1e-12);
      for (std::size_t x = 0; x < points.size(); x += 3) points[x] = -points[x];
    }
  }
}

TEST_P(Caps, CloseNoiseWithTiesAndHoles) {
  std::vector<Geometry> kinds = every_kind({{67, 6, 5}});
  kinds.emplace_back(Image{.extent = {{67, 6, 5}}, .spacing = {-1, 1, 1}});
  for (const Geometry& geometry : kinds) {
    std::vector<double> f = random_levels(Id{67} * 6 * 5, 4, 7);
    f[1000] = NAN;
    const Dataset input = with_field(geometry, ValueType::float32, f);
    for (const double level : {1.5, 2.0}) {
      const ContourOptions options{.values = {level}, .normals = true, .caps = true};
      const Dataset closed = contour(input, options, device());
      const SurfaceMeasures measures = measure_surface(closed);
      EXPECT_EQ(measures.unmatched_edges + measures.unused_points + measures.collapsed_cells, 0);
      EXPECT_GT(measures.volume, 100);
      EXPECT_EQ(find_field(closed.point_fields, "Normals")->tuple_count(), closed.point_count());
      EXPECT_EQ(closed.cell_fields[0].tuple_count(), closed.cell_count());
      EXPECT_EQ(bytes_of(closed), bytes_of(contour(input, options)));
    }
  }
}

TEST_P(Caps, CloseLinesIntoLoops) {
  const Dataset grid = with_noise(Image{{{70, 1, 6}}}, 4);
  for (const Dataset& input : {grid, threshold(grid, {})}) {
    const Dataset loops = contour(input, {.values = {1.5, 2}, .caps = true}, device());
    std::vector<int> balance(loops.point_count());
    for (const Cell& line : cells_of(loops)) {
      ++balance[line.points[0]];
      --balance[line.points[1]];
    }
    EXPECT_GT(balance.size(), 100U);
    EXPECT_THAT(balance, Each(0));
  }
}

}  // namespace
}  // namespace sluice::testing
