#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/algorithms/reduce.hpp>
#include <sluice/filters/common/grid.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/common/vector.hpp>
#include <sluice/filters/common/visibility.hpp>
#include <sluice/filters/merge_points/collapse.hpp>
#include <sluice/filters/merge_points/merge_points_kernels.hpp>
#include <sluice/filters/merge_points/point_groups.hpp>

#include <cfloat>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Some points; no value stands for all of them.
using SomePoints = std::optional<RankedBits>;

/// Drops the other points, which no cell may use.
SomePoints keep_points(Dataset& dataset, const RankedBits& kept) {
  if (kept.count() == dataset.point_count()) return std::nullopt;
  Mesh& mesh = std::get<Mesh>(dataset.geometry);
  const Id cells = mesh.cells.count;
  if (cells > 0) {
    const RankedBits all = make_ranked_bits(
        "all cells", words_for(cells),
        [=] SLUICE_WORKLET(Id word) { return first_bits(cells - word * word_bits); });
    mesh.cells = compact(mesh.cells, all, &kept);
  }
  mesh.points = compact(mesh.points, 3, {kept});
  dataset.point_fields = compact(dataset.point_fields, {kept});
  return kept;
}

SomePoints drop_unused_points(Dataset& dataset) {
  return keep_points(dataset,
                     used_points(std::get<Mesh>(dataset.geometry).cells, dataset.point_count()));
}

/// Drops what takes no part: hidden cells and then unused points, or a cloud's hidden points.
SomePoints drop_idle(Dataset& dataset) {
  const Id points = dataset.point_count();
  Cells& cells = std::get<Mesh>(dataset.geometry).cells;
  if (cells.count == 0) {
    const BitField hidden =
        flagged(ghost::flags(dataset.point_fields), ghost::hidden_point, RowLayout(points));
    if (hidden.empty()) return std::nullopt;
    return keep_points(dataset, rank_bits(invert_bits(hidden, points)));
  }
  if (const BitField hidden = hidden_cells(dataset); !hidden.empty()) {
    const RankedBits visible = rank_bits(invert_bits(hidden, cells.count));
    cells = compact(cells, visible);
    dataset.cell_fields = compact(dataset.cell_fields, {visible});
  }
  return drop_unused_points(dataset);
}

struct Box {
  Vector low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Vector high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
};

struct JoinBoxes {
  SLUICE_FUNCTION Box operator()(const Box& a, const Box& b) const {
    return {
        {std::min(a.low.x, b.low.x), std::min(a.low.y, b.low.y), std::min(a.low.z, b.low.z)},
        {std::max(a.high.x, b.high.x), std::max(a.high.y, b.high.y), std::max(a.high.z, b.high.z)}};
  }
};

/// That fraction of the diagonal of the finite points' bounding box.
double part_of_diagonal(const AnyArray& points, double fraction) {
  const PointReader positions(points, this_device());
  const auto box_of = [=] SLUICE_WORKLET(Id point) {
    const Vector at = positions[point];
    const Vector zero = at * 0;
    return zero.x + zero.y + zero.z == 0 ? Box{at, at} : Box{};
  };
  const auto [low, high] = reduce("bounding box", points.size() / 3, box_of, Box{}, JoinBoxes{});
  if (high.x < low.x) return 0;
  const Number x = Number{high.x} - low.x;
  const Number y = Number{high.y} - low.y;
  const Number z = Number{high.z} - low.z;
  return static_cast<double>(
      std::min<Number>(fraction * std::sqrt(x * x + y * y + z * z), DBL_MAX));
}

/// Leaves a point, with its data, for each group.
void keep_survivors(Dataset& dataset, const PointGroups& groups, bool averages_data,
                    bool averages_positions) {
  AnyArray& points = std::get<Mesh>(dataset.geometry).points;
  Fields& fields = dataset.point_fields;
  if (averages_positions) fields.push_back({.values = points, .components = 3});
  fields = averages_data ? group_means(fields, groups) : compact(fields, {groups.survivors});
  points = averages_positions ? fields.back().values : compact(points, 3, {groups.survivors});
  if (averages_positions) fields.pop_back();
}

/// Renumbers the cells, and drops the points that only collapsed cells used: merging again would.
/// If no cell is left the points are a cloud, and stay.
SomePoints reconnect(Dataset& dataset, const AnyArray& old_to_new, bool ids_change) {
  auto& [points, cells, is_surface] = std::get<Mesh>(dataset.geometry);
  if (!is_surface) {
    if (ids_change) cells = renumbered(cells, old_to_new);
    return std::nullopt;
  }
  const CollapsedCells collapsed = collapse(cells, old_to_new);
  cells = collapsed.cells;
  if (!collapsed.kept) return std::nullopt;
  dataset.cell_fields = compact(dataset.cell_fields, {*collapsed.kept});
  return cells.count > 0 ? drop_unused_points(dataset) : std::nullopt;
}

/// A point's id once others are dropped, or -1 if it is dropped itself.
SLUICE_FUNCTION Id id_among(const RankedBits::View& kept, Id point) {
  if (kept.words == nullptr) return point;
  return kept.test(point) ? kept.rank(point) : -1;
}

template <class Index>
Array<Id> whole_map(Id count, const SomePoints& before, const Array<Index>& old_to_new,
                    const SomePoints& after) {
  const RankedBits::View taking_part = before ? read(*before) : RankedBits::View{};
  const RankedBits::View still_used = after ? read(*after) : RankedBits::View{};
  const Index* group = read(old_to_new);
  Array<Id> map(count);
  Id* out = write(map);
  for_each("merge map", count, [=] SLUICE_WORKLET(Id point) {
    const Id id = id_among(taking_part, point);
    out[point] = id < 0 ? id : id_among(still_used, group[id]);
  });
  return map;
}

Dataset merge(const Dataset& input, const MergePointsOptions& options, ValueType id_type) {
  Dataset result = as_mesh(input);
  const SomePoints taking_part = drop_idle(result);

  const AnyArray& points = std::get<Mesh>(result.geometry).points;
  const double tolerance = options.relative && options.tolerance > 0
                               ? part_of_diagonal(points, options.tolerance)
                               : options.tolerance;
  const PointGroups groups =
      tolerance > 0 ? near_points(points, tolerance, id_type) : equal_points(points, id_type);

  keep_survivors(result, groups, options.average, options.average && tolerance > 0);
  const SomePoints still_used =
      reconnect(result, groups.old_to_new, result.point_count() < groups.old_to_new.size());

  if (options.map) {
    const Array<Id> map = with_index_type(id_type, [&]<class Index>() {
      return whole_map(input.point_count(), taking_part, groups.old_to_new.as<Index>(), still_used);
    });
    set_field(result.global_fields, {"merge_map", map});
  }
  return result;
}

SLUICE_IMPLEMENT(merge_points_on, merge);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
