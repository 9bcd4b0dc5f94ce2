#include <sluice/algorithms/error.hpp>
#include <sluice/filters/generate.hpp>
#include <sluice/filters/threshold.hpp>

#include "filters/samples.hpp"
#include "support/devices.hpp"

#include <cmath>
#include <set>

namespace sluice::testing {
namespace {

SLUICE_DEVICE_SUITE(Threshold);

using Values = std::vector<double>;

/// The point ids of a grid's cells, row by row within each cell.
std::vector<Cell> grid_cells(const Geometry& grid) {
  const auto size = extent_of(grid)->size;
  const CellType type = cell_type_of_grid(grid);
  std::vector<Cell> cells;
  for (Id point = 0; point < size[0] * size[1] * size[2]; ++point) {
    std::vector<Id> ids{point};
    bool is_inside = true;
    for (Id axis = 0, stride = 1; axis < 3; stride *= size[axis++]) {
      if (size[axis] == 1) continue;
      is_inside &= point / stride % size[axis] < size[axis] - 1;
      for (std::size_t i = 0, count = ids.size(); i < count; ++i) ids.push_back(ids[i] + stride);
    }
    if (type == CellType::quad || type == CellType::hexahedron) {
      for (std::size_t i = 2; i < ids.size(); i += 4) std::swap(ids[i], ids[i + 1]);
    }
    if (is_inside) cells.push_back({type, ids});
  }
  return cells;
}

bool is_kept(const Cell& cell, const Values& f, const ThresholdOptions& options) {
  const auto reaches_min = [&](Id point) { return f[point] >= *options.min; };
  const auto within_max = [&](Id point) { return f[point] <= *options.max; };
  const auto passes = [&](Id point) { return reaches_min(point) && within_max(point); };
  if (options.keep == Keep::all) return std::ranges::all_of(cell.points, passes);
  if (options.keep == Keep::any) return std::ranges::any_of(cell.points, passes);
  return std::ranges::any_of(cell.points, reaches_min) &&
         std::ranges::any_of(cell.points, within_max);
}

/// Expects exactly the cells `kept`, with the points that they use, both in order.
void expect_subset(const Dataset& result, const std::vector<Cell>& input_cells,
                   const Values& kept) {
  ASSERT_EQ(values_of(result.cell_fields, "cell id"), kept);
  const Values old_ids = values_of(result.point_fields, "point id");
  const auto restore = [&](std::vector<Id>& ids) {
    for (Id& id : ids) id = static_cast<Id>(old_ids.at(id));
  };
  std::vector<Cell> cells = cells_of(result);
  ASSERT_EQ(cells.size(), kept.size());
  std::set<double> used;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    restore(cells[i].points);
    for (std::vector<Id>& face : cells[i].faces) restore(face);
    ASSERT_EQ(cells[i], input_cells[static_cast<Id>(kept[i])]);
    used.insert(cells[i].points.begin(), cells[i].points.end());
  }
  EXPECT_EQ(old_ids, Values(used.begin(), used.end()));
}

void expect_like_a_serial_loop(const Dataset& input, const std::vector<Cell>& cells,
                               const Device& device) {
  const Values f = values_of(input.point_fields, "f");
  for (const Keep keep : {Keep::all, Keep::any, Keep::span}) {
    for (const bool invert : {false, true}) {
      const ThresholdOptions options{.min = keep == Keep::all ? 1 : 8,
                                     .max = keep == Keep::all ? 9 : 8,
                                     .keep = keep,
                                     .invert = invert};
      Values kept;
      for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        if (is_kept(cells[cell], f, options) != invert) kept.push_back(static_cast<double>(cell));
      }
      expect_subset(threshold(input, options, device), cells, kept);
    }
  }
}

TEST_P(Threshold, GridsOfAwkwardSizesMatchASerialLoop) {
  unsigned seed = 0;
  for (const std::array<Id, 3>& size : std::vector<std::array<Id, 3>>{{1, 1, 1},
                                                                      {2, 2, 2},
                                                                      {63, 3, 2},
                                                                      {64, 2, 3},
                                                                      {65, 3, 3},
                                                                      {129, 4, 3},
                                                                      {2, 30, 9},
                                                                      {1, 66, 5},
                                                                      {70, 1, 4},
                                                                      {1, 1, 200}}) {
    const Extent extent{size};
    for (const Geometry& grid : every_grid_kind(extent)) {
      const auto type = static_cast<ValueType>(++seed % 10);
      SCOPED_TRACE(seed);
      expect_like_a_serial_loop(
          with_field(grid, type, random_levels(extent.point_count(), 10, seed)), grid_cells(grid),
          device());
    }
  }
}

TEST_P(Threshold, MixedMeshesMatchASerialLoop) {
  const Extent extent{{9, 8, 7}};
  for (unsigned seed = 0; seed < 4; ++seed) {
    Values f = random_levels(extent.point_count(), 10, seed);
    f[100 + seed] = NAN;
    const Dataset input = with_field(mixed_mesh(extent, seed), ValueType::float32, f);
    expect_like_a_serial_loop(input, cells_of(input), device());
  }
}

TEST_P(Threshold, ACellFieldAndItsInversePartitionTheCells) {
  for (const Geometry& grid : every_grid_kind({{65, 4, 3}})) {
    Dataset input = with_field(grid, ValueType::uint8, Values(65 * 4 * 3));
    const Values g = random_levels(input.cell_count(), 3, 1);
    input.cell_fields.push_back(make_field("g", g));
    for (const bool invert : {false, true}) {
      Values kept;
      for (std::size_t cell = 0; cell < g.size(); ++cell) {
        if ((g[cell] <= 0) != invert) kept.push_back(static_cast<double>(cell));
      }
      expect_subset(threshold(input, {.field = "g", .max = 0, .invert = invert}, device()),
                    grid_cells(grid), kept);
    }
  }
}

TEST_P(Threshold, PointsLieWhereTheImagePutsThem) {
  const Image image{
      {{1, 2, 2}, {10, 20, 30}}, {100, 0, 0}, {2, 3, -4}, {0, -1, 0, 1, 0, 0, 0, 0, 1}};
  const Dataset result = threshold(with_field(image, ValueType::int8, {0, 0, 0, 1}),
                                   {.min = 1, .keep = Keep::points}, device());
  EXPECT_EQ(points_of(result), (Values{100 - 63, 20, -124}));
  EXPECT_EQ(cells_of(result), (std::vector<Cell>{{CellType::vertex, {0}}}));
}

TEST_P(Threshold, BoundsAreComparedInTheFieldsOwnType) {
  const Mesh cloud = make_mesh(Values(9), {});
  const auto count = [&](const Field& field, Number min, Number max) {
    return threshold({cloud, {field}}, {.min = min, .max = max}, device()).point_count();
  };
  constexpr Id big = (Id{1} << 53) + 1;
  EXPECT_EQ(count(make_field<Id>("f", {big - 1, big, big + 1}), big, big), 1);
  EXPECT_EQ(count(make_field<float>("f", {-999.9F, 0, NAN}), -999.9, -999.9), 1);
  EXPECT_EQ(count(make_field<float>("f", {-HUGE_VALF, HUGE_VALF, NAN}), -HUGE_VAL, HUGE_VAL), 2);
  EXPECT_EQ(count(make_field<std::uint8_t>("f", {0, 1, 255}), 0.2, 0.8), 0);
  EXPECT_EQ(count(make_field<std::uint8_t>("f", {0, 1, 255}), -5, 1000), 3);
  EXPECT_EQ(count(make_field<std::uint8_t>("f", {0, 1, 255}), 256, 1000), 0);
}

TEST_P(Threshold, TestsTheComponentsAskedFor) {
  Dataset input = with_field(Image{{{5, 1, 1}}}, ValueType::int8, Values(5));
  input.cell_fields.push_back(make_field<float>("v", {3, 4, 0, 0, 0, 5, 5, 5, 5, 1, 0, 0}, 3));
  const auto kept = [&](Component component) {
    return values_of(threshold(input, {"v", component, 5, 5}, device()).cell_fields, "cell id");
  };
  EXPECT_EQ(kept({}), (Values{0, 1}));
  EXPECT_EQ(kept(Component::at(0)), (Values{2}));
  EXPECT_EQ(kept({Component::Kind::any}), (Values{1, 2}));
  EXPECT_EQ(kept({Component::Kind::all}), (Values{2}));
}

TEST_P(Threshold, HiddenCellsStayOutAlsoWhenInverted) {
  const Dataset grid = with_field(Image{{{7, 1, 1}}}, ValueType::float32, Values(7));
  for (Dataset input : {grid, threshold(grid, {}, device())}) {
    input.cell_fields.push_back(make_field<std::uint8_t>("vtkGhostType", {0, 1, 32, 8, 0, 0}));
    input.point_fields.push_back(make_field<std::uint8_t>("vtkGhostType", {1, 0, 0, 0, 0, 0, 2}));
    EXPECT_EQ(values_of(threshold(input, {}, device()).cell_fields, "cell id"), (Values{0, 1, 4}));
    EXPECT_EQ(values_of(threshold(input, {.min = 1, .invert = true}, device()).cell_fields,
                        "vtkGhostType"),
              (Values{0, 1, 0}));
  }
}

TEST_P(Threshold, NeitherTheIndexNorTheDeviceChangesTheOutput) {
  for (const GenerateOptions& shape :
       {GenerateOptions{GeneratedKind::sphere, {193, 90, 81}},
        GenerateOptions{GeneratedKind::sphere, {30}, 0, GeneratedCells::tetrahedra}}) {
    Dataset input = generate(shape);
    const Dataset of_cells = generate({GeneratedKind::sphere, {192, 89, 80}});
    if (extent_of(input.geometry) != nullptr)
      input.cell_fields = {{"g", of_cells.point_fields[0].values}};
    for (ThresholdOptions options : std::vector<ThresholdOptions>{
             {.max = 0.2},
             {.min = 0.2, .max = 0.21, .keep = Keep::any},
             {.min = 0.2, .max = 0.2, .keep = Keep::span},
             {.min = 0.2, .invert = true},
             {.field = input.cell_fields.empty() ? "f" : "g", .max = 0.2}}) {
      options.index = IndexUse::off;
      const Dataset plain = threshold(input, options, device());
      EXPECT_GT(plain.cell_count(), 0);
      options.index = IndexUse::on;
      expect_same_everywhere(
          device(), [&](const Device& on) { return bytes_of(threshold(input, options, on)); });
      EXPECT_TRUE(bytes_of(threshold(input, options, device())) == bytes_of(plain));
    }
  }
}

TEST_P(Threshold, TheIndexHoldsForEverySignAndForValuesThatAreNotFinite) {
  const Extent extent{{130, 65, 65}};
  const Values distances =
      values_of(generate({GeneratedKind::sphere, {130, 65, 65}}).point_fields, "f");
  for (const ValueType type : {ValueType::int16, ValueType::float32, ValueType::float64}) {
    for (const double shift : {-500, -30, 0}) {
      Values f = distances;
      for (double& value : f) value = std::round(200 * value) + shift;
      if (is_floating(type)) {
        const std::array<double, 4> odd{NAN, -NAN, HUGE_VAL, -HUGE_VAL};
        for (std::size_t i = 0; i < odd.size(); ++i) f[1000 + 130'000 * i] = odd[i];
      }
      const Dataset input{Image{extent}, {{"f", array_as(type, f)}}};
      for (ThresholdOptions options :
           {ThresholdOptions{.max = shift + 25}, {.min = shift + 25, .invert = true}}) {
        options.index = IndexUse::off;
        const std::string plain = bytes_of(threshold(input, options, device()));
        options.index = IndexUse::on;
        EXPECT_TRUE(bytes_of(threshold(input, options, device())) == plain)
            << name_of(type) << shift;
      }
    }
  }
}

TEST_P(Threshold, RefusesWhatMakesNoSense) {
  const Dataset input = with_field(Image{{{2, 1, 1}}}, ValueType::int8, Values(2));
  EXPECT_THROW(threshold(input, {.min = 2, .max = 1}, device()), UsageError);
  EXPECT_THROW(threshold(input, {.min = NAN}, device()), UsageError);
  EXPECT_THROW(threshold(input, {.field = "cell id", .keep = Keep::points}, device()), Error);
}

}  // namespace
}  // namespace sluice::testing
