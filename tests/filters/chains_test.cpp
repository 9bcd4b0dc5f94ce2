// Filters one after another, and at map coordinates.

#include <sluice/filters/clip.hpp>
#include <sluice/filters/connectivity.hpp>
#include <sluice/filters/contour.hpp>
#include <sluice/filters/generate.hpp>
#include <sluice/filters/normals.hpp>
#include <sluice/filters/point_to_cell.hpp>
#include <sluice/filters/slice.hpp>
#include <sluice/filters/surface.hpp>
#include <sluice/filters/threshold.hpp>
#include <sluice/filters/transform.hpp>

#include "filters/samples.hpp"
#include "filters/solids.hpp"
#include "support/devices.hpp"

#include <gmock/gmock.h>

namespace sluice::testing {
namespace {

SLUICE_DEVICE_SUITE(Chains);

using ::testing::Each;
using ::testing::ElementsAre;
using Triple = std::array<double, 3>;

constexpr Triple on_the_map{500'000, 5'000'000, 100};

SurfaceMeasures outside_of(const Dataset& dataset, const Device& device) {
  return measure_surface(surface(dataset, {.triangles = true}, device));
}

TEST_P(Chains, TheSurfaceOfTwoClipsFacesOneWay) {
  const Dataset once = clip(generate({.size = {16}}), {.value = 0}, device());
  const SurfaceMeasures twice =
      outside_of(clip(once, {.box = std::array{1.3, 9.3, 1.3, 9.3, 1.3, 9.3}}, device()), device());
  EXPECT_EQ(twice.unmatched_edges, 0);
  EXPECT_NEAR(twice.volume, 256, 1);
}

TEST_P(Chains, AMoveToMapCoordinatesKeepsSmallCells) {
  const Dataset cube = with_noise(Image{{{3, 3, 3}}}, 2);
  const AnyArray steps = array_as(ValueType::float32, {0, 1, 2});
  for (const Dataset& input :
       {threshold(cube, {}), Dataset{RectilinearGrid{{{3, 3, 3}}, {steps, steps, steps}}}}) {
    const Dataset moved = transform(input, {.scale = {0.1}, .translate = on_the_map}, device());
    EXPECT_NEAR(outside_of(moved, device()).volume, 0.008, 1e-9);
    EXPECT_EQ(point_type_of(transform(input, {.translate = {9, 9, 9}}, device()).geometry),
              ValueType::float32);
  }
}

TEST_P(Chains, SmallShellsAtMapCoordinatesAreTurnedOutward) {
  const Dataset shell =
      surface(one_cell(CellType::tetrahedron, {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, 0), {});
  for (int angle = 10; angle < 90; angle += 10) {
    const Dataset moved = transform(
        shell, {.scale = {0.03}, .rotate_x = 1.0 * angle, .rotate_z = 10, .translate = on_the_map});
    EXPECT_GT(measure_surface(normals(moved, {.auto_orient_normals = true}, device())).volume, 0)
        << angle;
  }
}

TEST_P(Chains, PlanesAtMapCoordinatesCutWhereTheyAreAsked) {
  const Dataset blocks = with_noise(Image{.extent = {{2, 5, 2}}, .origin = on_the_map}, 2);
  const Dataset layer =
      slice(blocks, {.origin = Triple{0, 5'000'003, 0}, .normal = {0, 1, 0}}, device());
  EXPECT_THAT(values_of(layer.cell_fields, "cell id"), Each(3));

  Dataset rounded = threshold(blocks, {});
  std::get<Mesh>(rounded.geometry).points = array_as(ValueType::float32, points_of(rounded));
  const ClipOptions beyond{.origin = Triple{0, 5'000'001.5, 0}, .normal = Triple{0, 1, 0}};
  EXPECT_NEAR(outside_of(clip(rounded, beyond, device()), device()).volume, 2.5, 1e-9);
}

TEST_P(Chains, ACloudKeepsItsPointsAndValues) {
  const Dataset cloud{make_mesh({0, 0, 0, 1, 0, 0, 3, 0, 0}, {}),
                      {make_field<float>("f", {5, 6, 7})}};
  EXPECT_THAT(values_of(point_to_cell(cloud, {}, device()).cell_fields, "f"), ElementsAre(5, 6, 7));
  const Dataset clipped =
      clip(connectivity(cloud, {}, device()), {.field = "f", .value = 6}, device());
  EXPECT_THAT(values_of(clipped.cell_fields, "region"), ElementsAre(1, 2));
}

TEST_P(Chains, CapsHaveTheFieldsOwnValues) {
  const Dataset ramp = with_field(Image{{{2, 2, 1}}}, ValueType::uint8, {0, 8, 0, 9});
  const Dataset loop = contour(ramp, {.values = {4.5}, .caps = true}, device());
  EXPECT_THAT(values_of(loop.point_fields, "f"), ::testing::UnorderedElementsAre(4.5, 4.5, 8, 9));
}

}  // namespace
}  // namespace sluice::testing
