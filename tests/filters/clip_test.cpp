#include <sluice/algorithms/error.hpp>
#include <sluice/filters/clip.hpp>
#include <sluice/filters/common/orientation.hpp>
#include <sluice/filters/surface.hpp>

#include "filters/samples.hpp"
#include "filters/solids.hpp"
#include "support/devices.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace sluice::testing {
namespace {

SLUICE_DEVICE_SUITE(Clip);

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Triple = std::array<double, 3>;
using enum CellType;

SurfaceMeasures outside_of(const Dataset& mesh) {
  return measure_surface(surface(mesh, {.triangles = true}));
}

void expect_tidy(const Dataset& mesh) {
  const SurfaceMeasures measures = measure_surface(mesh);
  EXPECT_EQ(measures.unused_points, 0);
  EXPECT_EQ(measures.collapsed_cells, 0);
}

TEST_P(Clip, CutsEachSolidToItsVolume) {
  constexpr double level = 0.3;
  for (const auto& [type, points, base, height, is_cone] : every_solid()) {
    SCOPED_TRACE(info_of(type).name);
    const double whole = base * height / (is_cone ? 3 : 1);
    const double upper = is_cone ? whole * std::pow(1 - level, 3) : base * (height - level);
    const Dataset cell = one_cell(type, points, 2);
    EXPECT_NEAR(outside_of(clip(cell, {.value = level}, device())).volume, upper, 1e-12);
    EXPECT_NEAR(outside_of(clip(cell, {.value = level, .invert = true}, device())).volume,
                whole - upper, 1e-12);
  }
}

/// The area is right only if the pieces share their faces, so that none inside is left open.
TEST_P(Clip, ByAPlaneLeavesASolidOfKnownVolumeAndArea) {
  for (const Geometry& geometry : every_kind({{5, 5, 5}})) {
    for (const double side : {3.0, 3.5, 3.75}) {
      SCOPED_TRACE(side);
      const Dataset input = with_noise(geometry, 2);
      ClipOptions options{.origin = Triple{side, 0, 0}, .normal = Triple{-1, -1, -1}};
      const Dataset corner = clip(input, options, device());
      options.invert = true;
      const Dataset rest = clip(input, options, device());
      const double leg_area = 1.5 * side * side;
      const double cut_area = std::sqrt(0.75) * side * side;
      EXPECT_NEAR(outside_of(corner).volume, side * side * side / 6, 1e-5);
      EXPECT_NEAR(outside_of(corner).area, leg_area + cut_area, 1e-5);
      EXPECT_NEAR(outside_of(rest).volume, 64 - side * side * side / 6, 1e-5);
      EXPECT_NEAR(outside_of(rest).area, 96 - leg_area + cut_area, 1e-5);
      expect_tidy(corner);
      expect_tidy(rest);
    }
  }
}

TEST_P(Clip, ByABoxIsExactAtItsEdges) {
  for (const Geometry& geometry : every_kind({{6, 5, 5}})) {
    const Dataset input = with_noise(geometry, 2);
    ClipOptions options{.box = std::array{0.5, 3.0, 1.25, 1.75, 2.5, 9.0}};
    const SurfaceMeasures inside = outside_of(clip(input, options, device()));
    EXPECT_NEAR(inside.volume, 2.5 * 0.5 * 1.5, 1e-5);
    EXPECT_NEAR(inside.area, 2 * (2.5 * 0.5) + 6 * 1.5, 1e-5);
    options.invert = true;
    const SurfaceMeasures outside = outside_of(clip(input, options, device()));
    EXPECT_NEAR(outside.volume, 80 - 2.5 * 0.5 * 1.5, 1e-5);
    EXPECT_NEAR(outside.area, 112 + 6 * 1.5, 1e-5);
  }
}

/// A face that is left open inside the data would have a corner that is not on the cut.
TEST_P(Clip, OfNoiseIsOpenOnlyAtTheCutAndItsSidesAddUp) {
  const Extent extent{{11, 10, 9}};
  for (const Geometry& geometry : every_kind(extent)) {
    const bool has_polyhedra =
        std::holds_alternative<Mesh>(geometry) && !std::get<Mesh>(geometry).cells.faces.empty();
    for (const double level : {1.4, 2.0}) {
      if (has_polyhedra && level == 2) continue;
      const Dataset input = with_noise(geometry, 4);
      double volume = 0;
      for (const bool invert : {false, true}) {
        const Dataset part = clip(input, {.value = level, .invert = invert}, device());
        expect_tidy(part);
        const Dataset skin = surface(part, {.triangles = true});
        const std::vector<double> f = values_of(skin.point_fields, "f");
        const std::vector<double> xyz = points_of(skin);
        for (std::size_t point = 0; point < f.size(); ++point) {
          bool is_open = std::abs(f[point] - level) < 1e-9;
          for (int axis = 0; axis < 3; ++axis) {
            const double at = xyz[3 * point + axis];
            is_open |= at == 0 || at == static_cast<double>(extent.size[axis] - 1);
          }
          ASSERT_TRUE(is_open) << "point " << point << " at level " << level;
        }
        volume += measure_surface(skin).volume;
      }
      EXPECT_NEAR(volume, 10 * 9 * 8, has_polyhedra ? 20 : 1e-2) << level;
    }
  }
}

TEST_P(Clip, AlongALayerOfPointsLeavesNoSlivers) {
  const Dataset input = with_noise(Image{.extent = {{6, 3, 3}}, .spacing = {0.1, 0.1, -0.1}}, 2);
  for (const bool invert : {false, true}) {
    const Dataset part = clip(input, {.origin = Triple{0.3, 0, 0}, .invert = invert}, device());
    EXPECT_EQ(part.cell_count(), invert ? 12 : 8);
    const PointReader points(std::get<Mesh>(part.geometry).points, cpu());
    for (const Cell& cell : cells_of(part)) {
      EXPECT_EQ(cell.type, hexahedron);
      EXPECT_FALSE(is_inside_out(cell.type, [&](int i) { return points[cell.points[i]]; }));
    }
  }
}

TEST_P(Clip, KeepsASurfaceASurfaceWithItsFields) {
  Mesh mesh = make_mesh(
      {0, 0, 0, 4, 0, 0, 4, 1, 0, 0, 1, 0, 5, 0, 0},
      {{poly_vertex, {0, 1}}, {line, {0, 1}}, {quad, {0, 1, 2, 3}}, {triangle, {1, 4, 2}}});
  mesh.is_surface = true;
  const Dataset part =
      clip(with_field(mesh, ValueType::int16, {0, 40, 40, 0, 50}), {.value = 30}, device());
  EXPECT_TRUE(std::get<Mesh>(part.geometry).is_surface);
  EXPECT_THAT(cells_of(part), ElementsAre(Cell{vertex, {0}}, Cell{line, {3, 0}},
                                          Cell{triangle, {0, 2, 1}}, Cell{quad, {3, 0, 1, 4}}));
  EXPECT_THAT(values_of(part.cell_fields, "cell id"), ElementsAre(0, 1, 3, 2));
  EXPECT_THAT(values_of(part.point_fields, "f"), ElementsAre(40, 40, 50, 30, 30));
  EXPECT_THAT(values_of(part.point_fields, "point id"), ElementsAre(1, 2, 4, 1, 2));
}

TEST_P(Clip, TakesCloudsAndLeavesOutHiddenCellsAndNaN) {
  const Dataset cloud = {make_mesh({0, 0, 0, 1, 0, 0, 3, 0, 0}, {})};
  EXPECT_THAT(points_of(clip(cloud, {}, device())), ElementsAre(3, 0, 0));

  Dataset row = with_field(Image{{{5, 1, 1}}}, ValueType::float32, {0, 2, 2, 2, NAN});
  row.cell_fields.push_back(
      make_field<std::uint8_t>("vtkGhostType", {0, ghost::hidden_cell, 0, 0}));
  EXPECT_THAT(values_of(clip(row, {.value = 1}, device()).cell_fields, "cell id"),
              ElementsAre(2, 0));
  const Dataset nothing = clip(row, {.value = 3}, device());
  EXPECT_EQ(nothing.point_count(), 0);
  EXPECT_EQ(nothing.point_fields.size(), 2U);
}

TEST_P(Clip, RefusesWhatIsNoOneCut) {
  const Dataset input = with_noise(Image{{{2, 2, 2}}}, 2);
  const auto clipping = [&](const ClipOptions& options) {
    return [&input, options] { clip(input, options, device()); };
  };
  EXPECT_THAT(clipping({.value = 1, .normal = Triple{0, 0, 1}}),
              ThrowsMessage<UsageError>(HasSubstr("not several")));
  EXPECT_THAT(clipping({.normal = Triple{}}), ThrowsMessage<UsageError>(HasSubstr("0,0,0")));
  EXPECT_THAT(clipping({.box = std::array{0.0, 0.0, 0.0, 1.0, 1.0, 1.0}}),
              ThrowsMessage<UsageError>(HasSubstr("no inside")));
  EXPECT_THAT(clipping({.field = "cell id"}), ThrowsMessage<Error>(HasSubstr("cell-to-point")));
}

TEST_P(Clip, IsTheSameEverywhere) {
  for (const Geometry& geometry :
       {Geometry(Image{{{70, 20, 19}}}), Geometry(mixed_mesh({{14, 13, 12}}, 2))}) {
    const Dataset input = with_noise(geometry, 5);
    expect_same_everywhere(device(), [&](const Device& on) {
      return bytes_of(clip(input, {.value = 2}, on)) +
             bytes_of(clip(input, {.normal = Triple{1, 2, 3}}, on));
    });
  }
}

}  // namespace
}  // namespace sluice::testing
