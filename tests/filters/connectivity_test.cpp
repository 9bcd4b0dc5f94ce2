#include <sluice/algorithms/error.hpp>
#include <sluice/filters/connectivity.hpp>
#include <sluice/filters/threshold.hpp>

#include "samples.hpp"
#include "support/devices.hpp"

namespace sluice::testing {
namespace {

using enum CellType;
using Numbers = std::vector<double>;

SLUICE_DEVICE_SUITE(Connectivity);

Numbers regions_of(const Dataset& dataset) {
  return values_of(dataset.cell_fields, "region");
}

Dataset cells_on_points(const std::vector<Cell>& cells, ValueType index = ValueType::int32) {
  return {make_mesh(Numbers(3 * 20), cells, index)};
}

/// By a flood from each cell in turn, to those with which it shares that many points.
Numbers flooded_regions(const std::vector<Cell>& cells, std::ptrdiff_t shared) {
  std::vector<std::vector<std::size_t>> regions;
  std::vector<bool> is_reached(cells.size());
  for (std::size_t seed = 0; seed < cells.size(); ++seed) {
    if (is_reached[seed]) continue;
    is_reached[seed] = true;
    std::vector<std::size_t>& region = regions.emplace_back(1, seed);
    for (std::size_t next = 0; next < region.size(); ++next) {
      const std::set<Id> own(cells[region[next]].points.begin(), cells[region[next]].points.end());
      for (std::size_t other = seed; other < cells.size(); ++other) {
        const auto is_own = [&](Id point) { return own.contains(point); };
        if (is_reached[other] || std::ranges::count_if(cells[other].points, is_own) < shared)
          continue;
        is_reached[other] = true;
        region.push_back(other);
      }
    }
  }
  std::ranges::stable_sort(regions, std::greater{}, &std::vector<std::size_t>::size);
  Numbers numbers(cells.size());
  for (std::size_t number = 0; number < regions.size(); ++number) {
    for (const std::size_t cell : regions[number]) numbers[cell] = static_cast<double>(number);
  }
  return numbers;
}

Dataset random_part(const Geometry& geometry, double share, unsigned seed) {
  Dataset whole{geometry};
  whole.cell_fields = {make_field("chance", random_levels(whole.cell_count(), 100, seed))};
  return threshold(whole, {.max = 100 * share});
}

TEST_P(Connectivity, AgreesWithAFloodOnRandomCells) {
  const Extent cube{{11, 10, 9}};
  for (unsigned seed = 0; seed < 3; ++seed) {
    for (const auto& [geometry, face_points] : {std::pair<Geometry, int>{Image{cube}, 4},
                                                {mixed_mesh(cube, seed), 3},
                                                {Image{{{30, 1, 30}}}, 2},
                                                {Image{{{1, 200, 1}}}, 1}}) {
      const Dataset part = random_part(geometry, 0.1 + 0.12 * seed, seed);
      EXPECT_EQ(regions_of(connectivity(part, {}, device())), flooded_regions(cells_of(part), 1));
      EXPECT_EQ(regions_of(connectivity(part, {.join = Join::face}, device())),
                flooded_regions(cells_of(part), face_points));
    }
  }
}

TEST_P(Connectivity, IsTheSameEverywhere) {
  const Dataset part = random_part(Image{{{70, 60, 50}}}, 0.2, 1);
  for (const Join join : {Join::point, Join::face}) {
    expect_same_everywhere(device(), [&](const Device& on) {
      return bytes_of(connectivity(part, {.min_cells = 2, .join = join}, on));
    });
  }
}

TEST_P(Connectivity, JoinsCellsOfEveryDimensionAtPoints) {
  const std::vector<Cell> cells{{vertex, {9}},          {empty, {}},
                                {triangle, {0, 1, 2}},  {polyline, {3, 4, 2}},
                                {line, {7, 8}},         {tetrahedron, {10, 11, 12, 3}},
                                {poly_vertex, {13, 8}}, {triangle_strip, {5, 6, 1, 0}}};
  for (const ValueType index : {ValueType::int32, ValueType::int64}) {
    const Dataset input = cells_on_points(cells, index);
    EXPECT_EQ(regions_of(connectivity(input, {}, device())), (Numbers{2, 3, 0, 0, 1, 0, 1, 0}));
    EXPECT_EQ(regions_of(connectivity(input, {.join = Join::face}, device())),
              (Numbers{2, 3, 0, 4, 1, 5, 1, 0}));
  }
}

TEST_P(Connectivity, DropsSmallRegionsWithTheirPoints) {
  Dataset input = cells_on_points({{line, {0, 1}},
                                   {line, {2, 3}},
                                   {line, {5, 6}},
                                   {line, {3, 4}},
                                   {line, {6, 7}},
                                   {line, {7, 8}}});
  input.cell_fields = {make_field<int>("id", {0, 1, 2, 3, 4, 5})};
  const Dataset largest = connectivity(input, {.keep = KeptRegions::largest}, device());
  EXPECT_EQ(values_of(largest.cell_fields, "id"), (Numbers{2, 4, 5}));
  EXPECT_EQ(largest.point_count(), 4);
  EXPECT_EQ(regions_of(connectivity(input, {.min_cells = 2}, device())), (Numbers{1, 0, 1, 0, 0}));
  const Dataset none = connectivity(input, {KeptRegions::largest, 4}, device());
  EXPECT_EQ(none.point_count(), 0);
  EXPECT_EQ(none.cell_fields.size(), 2);
  EXPECT_EQ(regions_of(connectivity(none, {}, device())), Numbers{});
  EXPECT_THROW(connectivity(input, {.carry = {{{"di"}}}}, device()), Error);
}

TEST_P(Connectivity, HiddenCellsPartRegionsAndDuplicatesAreNotCounted) {
  for (const Geometry& grid : every_grid_kind({{8, 2, 2}})) {
    Dataset input{grid};
    const Dataset whole = connectivity(input, {}, device());
    EXPECT_EQ(whole.geometry.index(), grid.index());
    EXPECT_EQ(regions_of(whole), Numbers(7, 0));
    input.cell_fields = {make_field<std::uint8_t>("vtkGhostType", {0, 1, 1, 0, 32, 0, 0})};
    EXPECT_EQ(regions_of(connectivity(input, {}, device())), (Numbers{0, 0, 0, 0, 1, 1}));
    input.cell_fields = {make_field<std::uint8_t>("vtkGhostType", {1, 1, 1, 0, 8, 0, 0})};
    EXPECT_EQ(regions_of(connectivity(input, {}, device())), (Numbers{1, 1, 1, 1, 0, 0}));
  }
}

TEST_P(Connectivity, NumbersTheRegionsOfAllBlocksTogether) {
  Dataset lines = cells_on_points({{line, {0, 1}}, {line, {2, 3}}, {line, {3, 4}}});
  lines.cell_fields = {make_field<int>("only here", {1, 2, 3})};
  const Block tree{.children = {{"a", lines}, {"gap"}, {"b", Dataset{Image{{{4, 1, 1}}}}}}};
  const Block all = connectivity(tree, {.carry = {{{"only here"}}}}, device());
  EXPECT_EQ(regions_of(*all.children[0].dataset), (Numbers{2, 1, 1}));
  EXPECT_EQ(regions_of(*all.children[2].dataset), (Numbers{0, 0, 0}));
  const Block largest = connectivity(tree, {.keep = KeptRegions::largest}, device());
  EXPECT_EQ(largest.children[0].dataset->cell_count(), 0);
  EXPECT_EQ(largest.children[2].dataset->cell_count(), 3);
}

}  // namespace
}  // namespace sluice::testing
