// More than 2^31 points or connectivity entries. These need about 40 GiB, so they are disabled.

#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/filters/contour.hpp>
#include <sluice/filters/threshold.hpp>

#include "filters/samples.hpp"
#include "support/devices.hpp"

namespace sluice::testing {
namespace {

SLUICE_DEVICE_SUITE(HugeGrid);

constexpr Id side = 1400;

/// 9 in a cube that ends one point before the volume does, and 0 around it.
Dataset volume_with_cube(Id cube_side) {
  Array<std::uint8_t> values(side * side * side);
  std::uint8_t* out = values.write(cpu());
  const auto is_inside = [&](Id index) {
    return index >= side - 1 - cube_side && index < side - 1;
  };
  for_each_chunk("rows", side * side, [&](Id begin, Id end) {
    for (Id row = begin; row < end; ++row) {
      std::fill_n(out + row * side, side, 0);
      if (is_inside(row % side) && is_inside(row / side))
        std::fill_n(out + (row + 1) * side - 1 - cube_side, cube_side, 9);
    }
  });
  return {Image{{{side, side, side}}}, {{"f", values}}};
}

TEST_P(HugeGrid, DISABLED_PointsPast2To31AreReached) {
  const Dataset input = volume_with_cube(20);
  for (const IndexUse index : {IndexUse::off, IndexUse::on}) {
    const SurfaceMeasures cube =
        measure_surface(contour(input, {.values = {9}, .index = index}, device()));
    EXPECT_EQ(cube.unmatched_edges, 0);
    EXPECT_NEAR(cube.volume, 19 * 19 * 19, 1e-6);
    const Dataset inside = threshold(input, {.min = 1, .index = index}, device());
    EXPECT_EQ(values_of(inside.point_fields, "f"), std::vector<double>(20 * 20 * 20, 9));
    EXPECT_EQ(points_of(inside).back(), side - 2);
  }
}

TEST_P(HugeGrid, DISABLED_ConnectivityPast2To31IsWrittenAndRead) {
  constexpr Id cells = 650;
  const Dataset mesh =
      threshold(volume_with_cube(cells - 1), {.min = 1, .keep = Keep::any}, device());
  ASSERT_EQ(mesh.cell_count(), cells * cells * cells);
  ASSERT_GT(std::get<Mesh>(mesh.geometry).cells.connectivity.size(), INT32_MAX);

  const Dataset shell = threshold(mesh, {.max = 0, .keep = Keep::any}, device());
  EXPECT_EQ(shell.cell_count(), cells * cells * cells - (cells - 2) * (cells - 2) * (cells - 2));
  const Dataset surface = contour(mesh, {.values = {9}}, device());
  EXPECT_EQ(surface.cell_count(), 12 * (cells - 2) * (cells - 2));
  EXPECT_NEAR(measure_surface(surface).volume, (cells - 2) * (cells - 2) * (cells - 2), 1);
}

}  // namespace
}  // namespace sluice::testing
