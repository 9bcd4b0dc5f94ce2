#include <sluice/algorithms/error.hpp>
#include <sluice/filters/generate.hpp>
#include <sluice/filters/surface.hpp>
#include <sluice/filters/threshold.hpp>

#include "filters/samples.hpp"
#include "filters/solids.hpp"
#include "support/devices.hpp"

#include <gmock/gmock.h>

namespace sluice::testing {
namespace {

SLUICE_DEVICE_SUITE(Surface);

using ::testing::ElementsAre;
using enum CellType;

SurfaceMeasures measure_outside(const Dataset& input, const Device& device) {
  return measure_surface(surface(input, {.triangles = true}, device));
}

void expect_closed(const SurfaceMeasures& measures, double volume) {
  EXPECT_EQ(measures.unmatched_edges, 0);
  EXPECT_EQ(measures.unused_points, 0);
  EXPECT_EQ(measures.collapsed_cells, 0);
  EXPECT_NEAR(measures.volume, volume, 1e-9);
}

Dataset zeros_on(const Geometry& geometry) {
  return with_field(geometry, ValueType::float32,
                    std::vector<double>(Dataset{geometry}.point_count()));
}

Field ghost_flags(const std::vector<std::uint8_t>& flags) {
  return make_field(std::string(ghost::field_name), flags);
}

TEST_P(Surface, OfEachSolidIsClosedAndFacesOutward) {
  for (auto [type, points, base, height, is_cone] : every_solid()) {
    for (const char* handedness : {"as it is", "mirrored"}) {
      SCOPED_TRACE(std::string(info_of(type).name) + ", " + handedness);
      expect_closed(measure_outside(one_cell(type, points, 2), device()),
                    base * height / (is_cone ? 3 : 1));
      for (std::size_t x = 0; x < points.size(); x += 3) points[x] = -points[x];
    }
  }
}

TEST_P(Surface, OfAnyKindOfDatasetIsItsBox) {
  const Extent extent{{70, 4, 3}};
  std::vector<Geometry> kinds = every_kind(extent);
  kinds.emplace_back(Image{.extent = extent, .spacing = {1, -1, 1}});
  for (const Geometry& geometry : kinds) {
    const SurfaceMeasures box = measure_outside(zeros_on(geometry), device());
    expect_closed(box, 69 * 3 * 2);
    EXPECT_NEAR(box.area, 2 * (69 * 3 + 69 * 2 + 3 * 2), 1e-9);
  }
}

TEST_P(Surface, OfAThresholdIsTheSameWithOrWithoutItsGrid) {
  const Extent extent{{130, 7, 6}};
  for (const Geometry& grid : every_grid_kind(extent)) {
    const Dataset input =
        with_field(grid, ValueType::uint8, random_levels(extent.point_count(), 12, 1));
    const Dataset part = threshold(input, {.min = 1}, device());
    Dataset unattached = part;
    Cells& cells = std::get<Mesh>(unattached.geometry).cells;
    cells.connectivity = Array<std::int32_t>::copy_of(cells.connectivity.as<std::int32_t>().host());

    const Dataset outside = surface(part, {.ids = true}, device());
    EXPECT_EQ(bytes_of(outside), bytes_of(surface(unattached, {.ids = true}, device())));
    expect_closed(measure_outside(part, device()), static_cast<double>(part.cell_count()));
  }
}

TEST_P(Surface, CarriesFieldsAndNamesTheInputsIds) {
  for (const Geometry& geometry :
       {Geometry(Image{{{66, 4, 4}}}), Geometry(mixed_mesh({{4, 4, 4}}, 1)),
        Geometry(Image{{{3, 1, 4}}})}) {
    const Dataset outside = surface(zeros_on(geometry), {.triangles = true, .ids = true}, device());
    EXPECT_EQ(values_of(outside.point_fields, "vtkOriginalPointIds"),
              values_of(outside.point_fields, "point id"));
    EXPECT_EQ(values_of(outside.cell_fields, "vtkOriginalCellIds"),
              values_of(outside.cell_fields, "cell id"));
    EXPECT_TRUE(std::ranges::is_sorted(values_of(outside.cell_fields, "cell id")));
    EXPECT_GT(outside.cell_count(), 0);
  }
}

TEST_P(Surface, OpensAtHiddenCellsButNotAtDuplicates) {
  for (const Geometry& row :
       {Geometry(Image{{{4, 2, 2}}}),
        generate({.size = {4, 2, 2}, .cells = GeneratedCells::hexahedra}).geometry}) {
    Dataset input = zeros_on(row);
    input.cell_fields.push_back(ghost_flags({ghost::hidden_cell, 0, ghost::duplicate}));
    const Dataset outside = surface(input, {}, device());
    EXPECT_THAT(values_of(outside.cell_fields, "cell id"), ElementsAre(1, 1, 1, 1, 1));
    EXPECT_EQ(measure_outside(input, device()).facing, (std::array<double, 3>{-1, 0, 0}));
  }
}

TEST_P(Surface, MatchesTheFacesOfAHexahedronThatRepeatsPoints) {
  const std::vector<double> points{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 1, 0, 1, 1, 0, 0, 2};
  const Dataset input{make_mesh(
      points, {{hexahedron, {0, 1, 2, 2, 3, 4, 5, 5}}, {hexahedron, {3, 3, 4, 5, 6, 6, 6, 6}}})};
  EXPECT_EQ(surface(input, {}, device()).cell_count(), 7);
  expect_closed(measure_outside(input, device()), 0.5 + 0.5 / 3);
}

TEST_P(Surface, KeepsFlatCellsInTheOrderOfASurface) {
  const std::vector<double> points{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 1, 9, 9, 9};
  const Dataset input = zeros_on(make_mesh(points, {{triangle_strip, {0, 1, 2, 3}},
                                                    {pixel, {0, 1, 2, 3}},
                                                    {quadratic_edge, {0, 3, 1}},
                                                    {vertex, {4}}}));
  const Dataset flat = surface(input, {}, device());
  EXPECT_THAT(cells_of(flat),
              ElementsAre(Cell{vertex, {4}}, Cell{line, {0, 1}}, Cell{line, {1, 3}},
                          Cell{quad, {0, 1, 3, 2}}, Cell{triangle_strip, {0, 1, 2, 3}}));
  EXPECT_THAT(values_of(flat.cell_fields, "cell id"), ElementsAre(3, 2, 2, 1, 0));
  EXPECT_EQ(measure_outside(input, device()).facing, (std::array<double, 3>{0, 0, 2}));
}

TEST_P(Surface, TrianglesStayInsideConcaveCells) {
  const std::vector<double> dart{0, 0, 0, 9, 1, 0, 8, 0, 0, 9, -1, 0};
  const std::vector<double> notch{0, 0, 0, 4, 0, 0, 4, 4, 0, 2, 1, 0, 0, 4, 0};
  EXPECT_EQ(measure_outside({make_mesh(dart, {{quad, {0, 1, 2, 3}}})}, device()).area, 8);
  EXPECT_EQ(measure_outside({make_mesh(dart, {{quad, {1, 2, 3, 0}}})}, device()).area, 8);
  EXPECT_EQ(measure_outside({make_mesh(notch, {{polygon, {0, 1, 2, 3, 4}}})}, device()).area, 10);
}

TEST_P(Surface, OfNothingIsEmptyAndKeepsItsFields) {
  const Dataset cube = zeros_on(Image{{{2, 2, 2}}});
  for (const Dataset& input : {threshold(cube, {.min = 1}), zeros_on(Image{})}) {
    const Dataset outside = surface(input, {.triangles = true}, device());
    EXPECT_EQ(outside.point_count(), 0);
    EXPECT_EQ(outside.point_fields.size(), 2U);
  }
}

TEST_P(Surface, RefusesACellThatItCannotTake) {
  EXPECT_THAT([&] { surface(one_cell(bezier_curve, {0, 0, 0, 1, 1, 1}, 0), {}, device()); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("Bezier curve")));
}

TEST_P(Surface, IsTheSameEverywhere) {
  const Extent extent{{24, 23, 22}};
  for (const Geometry& mesh :
       {Geometry(mixed_mesh(extent, 2)),
        generate({.size = {24, 23, 22}, .cells = GeneratedCells::tetrahedra}).geometry}) {
    const Dataset part = threshold(
        with_field(mesh, ValueType::uint8, random_levels(extent.point_count(), 20, 3)), {.min = 1});
    expect_same_everywhere(device(),
                           [&](const Device& on) { return bytes_of(surface(part, {}, on)); });
  }
}

}  // namespace
}  // namespace sluice::testing
