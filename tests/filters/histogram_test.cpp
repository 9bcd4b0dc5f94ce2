#include <sluice/algorithms/error.hpp>
#include <sluice/filters/common/field_range.hpp>
#include <sluice/filters/generate.hpp>
#include <sluice/filters/histogram.hpp>

#include "support/datasets.hpp"
#include "support/devices.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <random>

namespace sluice::testing {
namespace {

using Doubles = std::vector<double>;

Dataset row_of(const AnyArray& values, int components = 1) {
  return {Image{Extent{{values.size() / components, 1, 1}}}, {{"f", values, components}}};
}

template <class T = double>
Dataset row_of(const std::vector<T>& values, int components = 1) {
  return row_of(Array<T>::copy_of(values), components);
}

Field ghosts(const std::vector<std::uint8_t>& flags) {
  return make_field(std::string(ghost::field_name), flags);
}

Doubles edges_of(const Table& table) {
  Doubles edges = values_of(table.columns, "lower");
  edges.push_back(values_of(table.columns, "upper").back());
  return edges;
}

/// Below, the bins, above, and NaN.
Doubles tally_of(const Table& table) {
  Doubles tally = values_of(table.columns, "count");
  tally.insert(tally.begin(), values_of(table.attributes, "below").at(0));
  tally.push_back(values_of(table.attributes, "above").at(0));
  tally.push_back(values_of(table.attributes, "nan").at(0));
  return tally;
}

Doubles tally_by_search(const Doubles& values, const Doubles& edges) {
  Doubles tally(edges.size() + 2);
  for (const double value : values) {
    const auto slot = std::ranges::upper_bound(edges, value) - edges.begin();
    ++(std::isnan(value) ? tally.back() : tally[value == edges.back() ? slot - 1 : slot]);
  }
  return tally;
}

bool ascends_strictly(const Doubles& edges) {
  return std::ranges::adjacent_find(edges, std::greater_equal()) == edges.end() &&
         std::isfinite(edges.front()) && std::isfinite(edges.back());
}

/// Values from `low` to `high`, of which many lie on or just beside the edges of the bins.
Doubles values_at_edges(double low, double high, Id bins, Id count, std::mt19937& random) {
  Doubles values{low, high};
  while (std::ssize(values) < count) {
    const double edge =
        static_cast<double>(random() % bins) * ((high - low) / static_cast<double>(bins)) + low;
    const auto rounded = static_cast<float>(edge);
    const std::array<double, 6> choices{edge,
                                        std::nextafter(edge, low),
                                        std::nextafter(edge, high),
                                        std::nextafter(rounded, -FLT_MAX),
                                        std::nextafter(rounded, FLT_MAX),
                                        std::uniform_real_distribution(low, high)(random)};
    values.push_back(std::clamp(choices[random() % choices.size()], low, high));
  }
  return values;
}

SLUICE_DEVICE_SUITE(Histogram);

TEST_P(Histogram, BinsAreHalfOpenButForTheLast) {
  const Table table = histogram(row_of<double>({0, 1, 2, 3, 4}), {.bins = 4}, device());
  EXPECT_EQ(edges_of(table), (Doubles{0, 1, 2, 3, 4}));
  EXPECT_EQ(tally_of(table), (Doubles{0, 1, 1, 1, 2, 0, 0}));
}

TEST_P(Histogram, CountsWhatIsOutsideAndNaNApart) {
  const Dataset data = row_of<double>({0, 1, NAN, 2, HUGE_VAL, 3, 4, -HUGE_VAL, -HUGE_VAL});
  EXPECT_EQ(tally_of(histogram(data, {.bins = 2}, device())), (Doubles{2, 2, 3, 1, 1}));
  EXPECT_EQ(tally_of(histogram(data, {.bins = 2, .min = 1, .max = 3}, device())),
            (Doubles{3, 1, 2, 2, 1}));
  EXPECT_EQ(edges_of(histogram(data, {.bins = 2, .min = 2}, device())), (Doubles{2, 3, 4}));
  EXPECT_EQ(tally_of(histogram(data, {.bins = 1, .min = 4.25}, device())), (Doubles{7, 0, 1, 1}));
  EXPECT_EQ(tally_of(histogram(data, {.bins = 1, .max = -0.25}, device())), (Doubles{2, 0, 6, 1}));
}

TEST_P(Histogram, NothingFiniteGivesEmptyBinsFromZeroToOne) {
  const Table table = histogram(row_of<float>({NAN, NAN}), {.bins = 2}, device());
  EXPECT_EQ(edges_of(table), (Doubles{0, 0.5, 1}));
  EXPECT_EQ(tally_of(table), (Doubles{0, 0, 0, 0, 2}));
  EXPECT_EQ(tally_of(histogram(row_of<int>({}), {.bins = 2}, device())), Doubles(5, 0));
}

TEST_P(Histogram, AConstantIsWidenedUntilTheEdgesDiffer) {
  EXPECT_EQ(edges_of(histogram(row_of<int>({7, 7}), {.bins = 4}, device())),
            (Doubles{6.5, 6.75, 7, 7.25, 7.5}));
  for (const Dataset& data : {row_of<double>({1e20, 1e20}), row_of<float>({-1e30F, -1e30F}),
                              row_of<Id>({INT64_MAX, INT64_MAX}), row_of<float>({7, 7})}) {
    const Table table = histogram(data, {.bins = 4}, device());
    EXPECT_TRUE(ascends_strictly(edges_of(table)));
    EXPECT_EQ(tally_of(table), (Doubles{0, 0, 0, 2, 0, 0, 0}));
  }
  for (const Doubles& values : {Doubles{DBL_MAX}, {-DBL_MAX}, {1, 1 + DBL_EPSILON}, {0, 5e-324}}) {
    const Table table = histogram(row_of(values), {.bins = 7}, device());
    EXPECT_TRUE(ascends_strictly(edges_of(table))) << values[0];
    EXPECT_EQ(tally_of(table), tally_by_search(values, edges_of(table)));
    EXPECT_EQ(tally_of(table).front() + tally_of(table)[8], 0);
  }
}

TEST_P(Histogram, AnEdgeIsNeverMinusZero) {
  const Table table = histogram(row_of<float>({-0.0F, -1, 0}), {.bins = 1}, device());
  EXPECT_FALSE(std::signbit(edges_of(table).back()));
}

TEST_P(Histogram, ASpanMayOverflow) {
  const Table table =
      histogram(row_of<double>({-1e308, -1e307, 1e307, 1e308}), {.bins = 2}, device());
  EXPECT_EQ(edges_of(table), (Doubles{-1e308, 0, 1e308}));
  EXPECT_EQ(tally_of(table), (Doubles{0, 2, 2, 0, 0}));
  EXPECT_EQ(
      tally_of(histogram(row_of<float>({-FLT_MAX, -1, 1e38F, FLT_MAX}), {.bins = 4}, device())),
      (Doubles{0, 1, 1, 1, 1, 0, 0}));
}

TEST_P(Histogram, WideIntegersAreBinnedExactly) {
  const Id big = Id{1} << 53;
  EXPECT_EQ(
      tally_of(histogram(row_of<Id>({big, big + 1, big + 2, big + 3}), {.bins = 4}, device())),
      (Doubles{0, 1, 1, 1, 1, 0, 0}));
  EXPECT_EQ(tally_of(histogram(row_of<Id>({INT64_MIN, -1, 0, INT64_MAX}), {.bins = 2}, device())),
            (Doubles{0, 2, 2, 0, 0}));
  const Dataset top = row_of<std::uint64_t>({0, UINT64_MAX - 2, UINT64_MAX - 1, UINT64_MAX});
  EXPECT_EQ(
      tally_of(histogram(top, {.bins = 1, .min = UINT64_MAX - 2, .max = UINT64_MAX - 1}, device())),
      (Doubles{1, 2, 1, 0}));
}

TEST_P(Histogram, TheRangeMayLieBeyondTheType) {
  const auto tally = [](const Dataset& data, Number min, Number max) {
    return tally_of(histogram(data, {.bins = 2, .min = min, .max = max}, device()));
  };
  const Dataset bytes = row_of<std::uint8_t>({0, 1, 255});
  EXPECT_EQ(tally(bytes, 300, 400), (Doubles{3, 0, 0, 0, 0}));
  EXPECT_EQ(tally(bytes, -9, -5), (Doubles{0, 0, 0, 3, 0}));
  EXPECT_EQ(tally(bytes, -1000, 1002), (Doubles{0, 1, 2, 0, 0}));
  EXPECT_EQ(tally(bytes, 0.25, 0.75), (Doubles{1, 0, 0, 2, 0}));
  const Dataset floats = row_of<float>({-INFINITY, -FLT_MAX, FLT_MAX, INFINITY});
  EXPECT_EQ(tally(floats, -1e300, 1e300), (Doubles{1, 1, 1, 1, 0}));
  EXPECT_EQ(tally(floats, 1e200, 1e300), (Doubles{3, 0, 0, 1, 0}));
  EXPECT_EQ(tally(floats, -1e300, -1e200), (Doubles{1, 0, 0, 3, 0}));
}

TEST_P(Histogram, AStoredFloatMeetsTheBoundThatRoundsToIt) {
  const Table table =
      histogram(row_of<float>({-999.9F, 0.3F}), {.bins = 1, .min = -999.9, .max = 0.3}, device());
  EXPECT_EQ(edges_of(table), (Doubles{-999.9, 0.3}));
  EXPECT_EQ(tally_of(table), (Doubles{0, 2, 0, 0}));
}

TEST_P(Histogram, EveryTypeAgreesWithASearchOfTheEdges) {
  std::mt19937 random(1);
  for (int number = 0; number <= static_cast<int>(ValueType::float64); ++number) {
    const auto type = static_cast<ValueType>(number);
    const double limit = size_of(type) == 1 ? 127 : size_of(type) == 2 ? 32767 : 2e9;
    for (const Id bins : {1, 3, 10, 256, 4097, 70001}) {
      const double high = std::uniform_real_distribution(limit / 2, limit)(random);
      const double narrow = high - std::min(1000.0, limit / 4) * 1.7;
      const double low = bins % 2 == 0 ? narrow : name_of(type)[0] == 'u' ? 0 : -high / 3;
      const AnyArray array = array_as(type, values_at_edges(low, high, bins, 20011, random));
      const Table table = histogram(row_of(array), {.bins = bins}, device());
      const Doubles values = as_doubles(array);
      SCOPED_TRACE(std::string(name_of(type)) + ", " + std::to_string(bins));
      EXPECT_EQ(edges_of(table).front(), std::ranges::min(values));
      EXPECT_EQ(edges_of(table).back(), std::ranges::max(values));
      EXPECT_TRUE(tally_of(table) == tally_by_search(values, edges_of(table)));
    }
  }
}

TEST_P(Histogram, LooksAtAComponentOrTheMagnitude) {
  const Dataset data = row_of<std::int16_t>({3, 4, 0, -1, -6, 8}, 2);
  EXPECT_EQ(edges_of(histogram(data, {.bins = 1}, device())), (Doubles{1, 10}));
  EXPECT_EQ(edges_of(histogram(data, {.component = Component::at(0), .bins = 1}, device())),
            (Doubles{-6, 3}));
}

TEST_P(Histogram, LeavesOutFlaggedValuesAtAnySize) {
  std::mt19937 random(2);
  for (const Id size : {1, 63, 64, 65, 4096, 200003}) {
    Doubles values;
    Doubles counted;
    std::vector<std::uint8_t> flags;
    for (Id i = 0; i < size; ++i) {
      flags.push_back(i % 1000 < 500 || i == 0 ? 0 : random() % 3);
      values.push_back(flags.back() != 0 ? 1e6 : random() % 50 == 0 ? NAN : random() % 1000 * 0.25);
      if (flags.back() == 0) counted.push_back(values.back());
    }
    Dataset data = row_of(array_as(ValueType::float32, values));
    data.point_fields.push_back(ghosts(flags));
    for (const Id bins : {17, 5000}) {
      const Table table = histogram(data, {.bins = bins}, device());
      EXPECT_LT(edges_of(table).back(), 251);
      EXPECT_TRUE(tally_of(table) == tally_by_search(counted, edges_of(table))) << size;
    }
  }
}

TEST_P(Histogram, LeavesOutCellsThatAreFlaggedOrHaveAHiddenPoint) {
  for (const GeneratedCells kind : {GeneratedCells::image, GeneratedCells::hexahedra}) {
    Dataset data = generate({.size = {71, 3, 2}, .cells = kind});
    Doubles ids(data.cell_count());
    std::iota(ids.begin(), ids.end(), 0);
    std::vector<std::uint8_t> of_cells(ids.size());
    of_cells[0] = ghost::duplicate;
    of_cells[1] = ghost::hidden_cell;
    of_cells[139] = ghost::refined_cell;
    std::vector<std::uint8_t> of_points(data.point_count());
    of_points[71 + 58] = ghost::hidden_point;
    of_points[5] = ghost::duplicate;
    data.cell_fields = {make_field("id", ids), ghosts(of_cells)};
    data.point_fields.push_back(ghosts(of_points));

    Doubles expected(ids.size(), 1);
    for (const Id cell : {0, 1, 139, 57, 58, 127, 128}) expected[cell] = 0;
    const Table table =
        histogram(data, {.field = "id", .bins = 140, .min = 0, .max = 140}, device());
    EXPECT_EQ(values_of(table.columns, "count"), expected);
    const ValueRange range =
        finite_range(data, choose_field(data, "id"), device()).value_or(ValueRange{});
    EXPECT_EQ(range.min, 2);
    EXPECT_EQ(range.max, 138);
  }
}

TEST_P(Histogram, JoinsTheBlocksThatHaveTheField) {
  const Dataset without{Image{Extent{{2, 1, 1}}}};
  const Dataset integers = row_of<int>({0, 1});
  const Dataset reals = row_of<float>({2.5, 4});
  const Table table = histogram(std::array{&without, &integers, &reals}, {.bins = 2}, device());
  EXPECT_EQ(edges_of(table), (Doubles{0, 2, 4}));
  EXPECT_EQ(tally_of(table), (Doubles{0, 2, 2, 0, 0}));
  EXPECT_THROW(histogram(std::array{&without, &reals}, {.field = "g"}, device()), Error);
}

TEST_P(Histogram, CountsATablesColumn) {
  const Table rows{{make_field<int>("a", {1, 2, 2}), make_field<double>("b", {0, 0, 9})}};
  EXPECT_EQ(tally_of(histogram(rows, {.field = "b", .bins = 2}, device())),
            (Doubles{0, 2, 1, 0, 0}));
  EXPECT_THROW(histogram(rows, {}, device()), Error);
}

TEST_P(Histogram, IsTheSameEverywhere) {
  const Dataset data = generate({.size = {101, 90, 83}});
  expect_same_everywhere(device(), [&](const Device& on) {
    const Table table = histogram(data, {.bins = 256}, on);
    return bytes_of(table.columns) + bytes_of(table.attributes);
  });
}

// Needs 4 GiB. Run it with --gtest_also_run_disabled_tests.
TEST_P(Histogram, DISABLED_CountsPast2To32) {
  const Id size = (Id{1} << 32) + 77;
  Array<std::uint8_t> values(size);
  std::ranges::fill(values.host_for_writing(), 1);
  values.host_for_writing().back() = 9;
  EXPECT_EQ(tally_of(histogram(row_of(values), {.bins = 2}, device())),
            (Doubles{0, static_cast<double>(size - 1), 1, 0, 0}));
}

TEST_P(Histogram, RefusesOptionsThatMakeNoBins) {
  for (const HistogramOptions& options : {HistogramOptions{.bins = 0},
                                          {.bins = HistogramOptions::most_bins + 1},
                                          {.min = 2, .max = 1},
                                          {.min = NAN},
                                          {.max = HUGE_VAL},
                                          {.component = {Component::Kind::any}}}) {
    EXPECT_THROW(histogram(row_of<int>({1}), options, device()), UsageError);
  }
}

}  // namespace
}  // namespace sluice::testing
