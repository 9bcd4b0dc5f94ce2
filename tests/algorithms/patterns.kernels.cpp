#include <sluice/algorithms/fill.hpp>
#include <sluice/data/worklets/for_each_cell.hpp>
#include <sluice/data/worklets/for_each_group.hpp>
#include <sluice/data/worklets/for_each_neighbourhood.hpp>
#include <sluice/data/worklets/for_each_output.hpp>
#include <sluice/data/worklets/for_each_point.hpp>
#include <sluice/data/worklets/for_each_tuple.hpp>

#include "kernel_test.hpp"

#include <map>

namespace sluice::SLUICE_DEVICE {
namespace {

using namespace testing;

/// A list as one number, with a 1 and then two decimal digits for each id.
template <class Ids>
SLUICE_FUNCTION Id spelled(const Ids& ids) {
  Id digits = 1;
  for (Id n = 0; n < ids.size(); ++n) digits = 100 * digits + ids[n];
  return digits;
}

Array<Id> points_of_cells(const Geometry& geometry, Id count) {
  auto lists = filled<Id>(count, 0);
  Id* out = write(lists);
  for_each_cell("points", geometry,
                [=] SLUICE_WORKLET(const Cell& cell) { out[cell.id()] += spelled(cell); });
  return lists;
}

Array<Id> cells_of_points(const Geometry& geometry, Id count) {
  auto lists = filled<Id>(count, 0);
  Id* out = write(lists);
  for_each_point("cells", geometry,
                 [=] SLUICE_WORKLET(Id point, IdSpan cells) { out[point] += spelled(cells); });
  return lists;
}

/// A triangle, a line and a quad with a repeated point, over six points of which one is unused.
template <class Index>
Mesh mixed_mesh() {
  return {Array<float>(18),
          Cells::mixed(Array<std::uint8_t>::copy_of({5, 3, 9}), Array<Index>::copy_of({0, 3, 5, 9}),
                       Array<Index>::copy_of({2, 1, 0, 5, 2, 1, 2, 4, 4}))};
}

KERNEL_TEST(Patterns, GiveEachTuple) {
  const Field field{
      .name = "v", .values = Array<std::int16_t>::copy_of({1, -2, 30, 4}), .components = 2};
  Array<double> results(2);
  double* out = write(results);
  for_each_tuple("product", field, [=] SLUICE_WORKLET(Id i, Tuple tuple) {
    out[i] = tuple[0] * tuple[1] + tuple.size();
  });
  EXPECT_TRUE(holds(results, {0, 122}));
  EXPECT_THROW(read_tuples(string_field("names", {"a"})), Error);
}

KERNEL_TEST(Patterns, GiveEachCellItsPoints) {
  EXPECT_TRUE(holds(points_of_cells(Image{{{3, 2, 2}}}, 2),
                    {1'00'01'03'04'06'07'09'10, 1'01'02'04'05'07'08'10'11}));
  EXPECT_TRUE(holds(points_of_cells(CurvilinearGrid{{{2, 2, 2}}}, 1), {1'00'01'03'02'04'05'07'06}));
  EXPECT_TRUE(
      holds(points_of_cells(CurvilinearGrid{{{2, 1, 3}}}, 2), {1'00'01'03'02, 1'02'03'05'04}));
  EXPECT_TRUE(holds(points_of_cells(Image{{{1, 3, 1}}}, 2), {1'00'01, 1'01'02}));
  EXPECT_TRUE(holds(points_of_cells(Image{{{1, 1, 1}}}, 1), {1'00}));
  EXPECT_TRUE(holds(points_of_cells(Image{}, 1), {0}));
  for (const Mesh& mesh : {mixed_mesh<std::int32_t>(), mixed_mesh<std::int64_t>()}) {
    EXPECT_TRUE(holds(points_of_cells(mesh, 3), {1'02'01'00, 1'05'02, 1'01'02'04'04}));
  }
}

KERNEL_TEST(Patterns, GiveEachPointItsCells) {
  EXPECT_TRUE(holds(cells_of_points(Image{{{3, 1, 3}}}, 9),
                    {1'00, 1'00'01, 1'01, 1'00'02, 1'00'01'02'03, 1'01'03, 1'02, 1'02'03, 1'03}));
  EXPECT_EQ(cells_of_points(Image{{{3, 3, 3}}}, 27).value_at(13), 1'00'01'02'03'04'05'06'07);
  EXPECT_TRUE(holds(cells_of_points(Mesh{Array<float>(6)}, 2), {1, 1}));
  for (const Mesh& mesh : {mixed_mesh<std::int32_t>(), mixed_mesh<std::int64_t>()}) {
    EXPECT_TRUE(holds(cells_of_points(mesh, 6), {1'00, 1'00'02, 1'00'01'02, 1, 1'02'02, 1'01}));
  }
}

KERNEL_TEST(Patterns, KeepANeighbourhoodWithinTheGrid) {
  const Extent extent{.size = {5, 4, 3}, .first = {7, 7, 7}};
  std::vector<Id> expected;
  for (Id point = 0; point < extent.point_count(); ++point) {
    const Id i = point % 5 + 2, j = point / 5 % 4 - 1, k = point / 20 + 1;
    const Id nearest = std::min<Id>(i, 4) + 5 * std::max<Id>(j, 0) + 20 * std::min<Id>(k, 2);
    expected.push_back(i < 5 && j >= 0 && k < 3 ? nearest : -nearest);
  }
  Array<Id> found(extent.point_count());
  Id* out = write(found);
  for_each_neighbourhood("look", extent, [=] SLUICE_WORKLET(const Neighbourhood& near) {
    out[near.point] = near.has(2, -1, 1) ? near.at(2, -1, 1) : -near.at(2, -1, 1);
  });
  EXPECT_TRUE(holds(found, expected));
}

KERNEL_TEST(Patterns, GiveEachGroupItsItemsInOrder) {
  for (const Id size : {0, 1, 257, 70001}) {
    const auto keys = random_values<std::int32_t>(size, 900);
    std::map<std::int32_t, std::uint64_t> hashes;
    for (Id item = 0; item < size; ++item) hashes[keys[item]] = hashes[keys[item]] * 31 + item;
    std::vector<std::uint64_t> expected;
    expected.reserve(hashes.size());
    for (const auto [key, hash] : hashes) expected.push_back(hash + key);

    const auto groups = group_by_key(array_of(keys));
    Array<std::uint64_t> found(groups.size());
    std::uint64_t* out = write(found);
    for_each_group("hash", groups, [=] SLUICE_WORKLET(Id group, std::int32_t key, IdSpan items) {
      std::uint64_t hash = 0;
      for (const Id item : items) hash = hash * 31 + item;
      out[group] = hash + key;
    });
    ASSERT_TRUE(holds(found, expected));
  }
}

KERNEL_TEST(Patterns, GiveEachOutputItsInput) {
  for (const Id size : awkward_sizes()) {
    auto counts = random_values<Id>(size, 3);
    if (size > 5) counts[5] = 3000;
    std::vector<Pair<Id, Id>> expected;
    for (Id input = 0; input < size; ++input) {
      for (Id nth = 0; nth < counts[input]; ++nth) expected.push_back({input, nth});
    }
    const auto array = array_of(counts);
    const Id* count = read(array);
    const Offsets offsets =
        count_and_scan("count", size, [=] SLUICE_WORKLET(Id i) { return count[i]; });
    Array<Pair<Id, Id>> found(offsets.total);
    Pair<Id, Id>* out = write(found);
    for_each_output("write", offsets, [=] SLUICE_WORKLET(Id input, Id nth, Id output) {
      out[output] = {input, nth};
    });
    ASSERT_TRUE(holds(found, expected));
  }
}

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
