#include <sluice/algorithms/monitor.hpp>
#include <sluice/algorithms/sort_into_buckets.hpp>
#include <sluice/filters/common/selection.hpp>
#include <sluice/filters/common/weld.hpp>
#include <sluice/filters/merge_points/cube_size.hpp>
#include <sluice/filters/merge_points/near_search.hpp>
#include <sluice/filters/merge_points/point_groups.hpp>
#include <sluice/filters/merge_points/position_key.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// The coordinates of some of the points in `ids`, each picked at random from them all.
template <class Index>
AnyArray sample_of(const AnyArray& points, const Array<Index>& ids) {
  Array<Id> picks(sample_size(ids.size()));
  const Id count = ids.size();
  const Index* in = read(ids);
  Id* out = write(picks);
  for_each("sample points", picks.size(), [=] SLUICE_WORKLET(Id pick) {
    out[pick] = in[home_slot(hash_of(std::array{hash_of(std::array{pick})}), count)];
  });
  return gather_tuples(points, 3, picks);
}

/// Points sorted by the buckets of a CubeGrid.
template <class Real, class Index>
struct PointBins {
  Array<BinnedPoint<Real, Index>> points;
  Array<Index> firsts;
  Id block_places;
  CubeGrid grid;
  Nearness is_near;

  NearSearch<Real, Index> write(const Device& device) {
    return {points.write(device), firsts.read(device), block_places, grid, is_near};
  }
};

template <class Real, class Index>
PointBins<Real, Index> bin_points(const Array<Real>& points, const Array<Index>& ids,
                                  double tolerance) {
  using Point = BinnedPoint<Real, Index>;
  const Id count = ids.size();
  const CubeGrid grid(best_cube_side(sample_of(points, ids), count, tolerance));
  const Id block_places = std::min<Id>(count, Point::undecided - CubeGrid::bucket_count(1));
  const Real* coordinates = read(points);

  Array<Index> keys(count);
  const Index* id = read(ids);
  Index* key = write(keys);
  for_each("find buckets", count, [=] SLUICE_WORKLET(Id i) {
    const Real* xyz = coordinates + 3 * Id{id[i]};
    key[i] = static_cast<Index>(
        CubeGrid::bucket_of(grid.cube_of({xyz[0], xyz[1], xyz[2]}), block_places));
  });
  const auto [binned, firsts] = sort_into_buckets<Point>(
      keys, CubeGrid::bucket_count(block_places), [=] SLUICE_WORKLET(Id i) {
        const Real* xyz = coordinates + 3 * Id{id[i]};
        return Point{{xyz[0], xyz[1], xyz[2]}, id[i], Point::undecided};
      });
  return {binned, firsts, block_places, grid, Nearness(tolerance)};
}

/// Lets all undecided points try at once, again and again while that pays. Returns those left.
template <class Real, class Index>
RankedBits settle_in_rounds(PointBins<Real, Index>& bins) {
  constexpr int most_rounds = 48;
  const Id count = bins.points.size();
  const NearSearch<Real, Index> search = write(bins);
  RankedBits waiting = all_bits(count);
  for (int round = 0; round < most_rounds && waiting.count() > 0; ++round) {
    for_each_set_bit({"try to survive", 1024}, waiting, [=] SLUICE_WORKLET(Id word, SetBits bits) {
      for (const auto entry : bits) search.try_to_survive(word * word_bits + entry.bit);
    });
    const Id before = waiting.count();
    waiting = rank_bits(pack_bits(
        "find undecided", count,
        [=] SLUICE_WORKLET(Id place) { return search.is_undecided(place); }, waiting.words));
    const Id settled = before - waiting.count();
    if (settled == 0 || (settled < before / 6 && before > count / 64)) break;
  }
  return waiting;
}

/// The places of some points, in order of their ids.
template <class Real, class Index>
Array<Index> places_by_id(const PointBins<Real, Index>& bins, const RankedBits& some, Id id_count) {
  Array<Index> of_ids = filled<Index>(id_count, -1);
  const BinnedPoint<Real, Index>* binned = read(bins.points);
  Index* of_id = write(of_ids);
  for_each_set_bit("order by id", some, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    for (const auto entry : bits) {
      const Id place = word * word_bits + entry.bit;
      of_id[binned[place].id] = static_cast<Index>(place);
    }
  });
  const BitField listed =
      pack_bits("listed ids", id_count, [=] SLUICE_WORKLET(Id id) { return of_id[id] >= 0; });
  return compact(of_ids, 1, {rank_bits(listed)}).template as<Index>();
}

/// Long chains and crowds are quickest on one thread of the host, whatever the device.
template <class Real, class Index>
void settle_in_order(PointBins<Real, Index>& bins, const Array<Index>& places) {
  constexpr std::size_t lead = 16;
  constexpr std::size_t between_checks = 1024;
  const NearSearch<Real, Index> search = bins.write(cpu());
  const std::span<const Index> order = places.host();
  current_monitor().step_started("settle in order", order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i % between_checks == 0) check_cancelled();
    if (i + 2 * lead < order.size()) {
      __builtin_prefetch(&search.points[order[i + 2 * lead]].owner);
      const Id soon = order[i + lead];
      const bool is_a_jump = std::abs(soon - order[i + lead - 1]) > 16;
      if (is_a_jump && search.is_undecided(soon)) {
        __builtin_prefetch(search.bucket_of(search.grid.cube_of(search.points[soon].position())));
      }
    }
    search.settle_in_order(order[i]);
  }
}

template <class Real, class Index>
PointGroups group_near(const Array<Real>& points, double tolerance) {
  const PositionKey<Real> key{read(points)};
  Array<Index> links(points.size() / 3);
  // A point shares the fate of an earlier one in the same place.
  const RankedBits candidates = rank_bits(link_repeats(key, links));
  const RankedBits finite = rank_bits(pack_bits(
      "finite points", links.size(), [=] SLUICE_WORKLET(Id point) { return key.is_finite(point); },
      candidates.words));

  if (finite.count() > 0) {
    PointBins<Real, Index> bins = bin_points(points, list_set_bits<Index>(finite), tolerance);
    const RankedBits waiting = settle_in_rounds(bins);
    if (waiting.count() > 0) settle_in_order(bins, places_by_id(bins, waiting, links.size()));
    const BinnedPoint<Real, Index>* binned = read(bins.points);
    Index* link = write(links);
    for_each("link to owners", finite.count(), [=] SLUICE_WORKLET(Id place) {
      const BinnedPoint<Real, Index>& point = binned[place];
      if (point.owner != point.id) link[point.id] = point.owner;
    });
  }
  const auto [groups, lowest] = name_groups(candidates, std::move(links), GroupName::rank);
  return {groups, lowest};
}

}  // namespace

PointGroups near_points(const AnyArray& points, double tolerance, ValueType id_type) {
  return with_real_type(points.type(), [&]<class Real>() {
    return with_index_type(id_type, [&]<class Index>() {
      return group_near<Real, Index>(points.as<Real>(), tolerance);
    });
  });
}

}  // namespace sluice::SLUICE_DEVICE
