#include <sluice/algorithms/monitor.hpp>
#include <sluice/algorithms/sort.hpp>
#include <sluice/filters/common/selection.hpp>
#include <sluice/filters/common/weld.hpp>
#include <sluice/filters/merge_points/cube_size.hpp>
#include <sluice/filters/merge_points/near_search.hpp>
#include <sluice/filters/merge_points/point_groups.hpp>
#include <sluice/filters/merge_points/position_key.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// The coordinates of one random point from each of many equal runs of `ids`.
template <class Index>
AnyArray sample_of(const AnyArray& points, const Array<Index>& ids) {
  Array<Id> picks(sample_size(ids.size()));
  const Id run = ids.size() / picks.size();
  const Index* in = read(ids);
  Id* out = write(picks);
  for_each("sample points", picks.size(), [=] SLUICE_WORKLET(Id pick) {
    out[pick] = in[pick * run + home_slot(hash_of(std::array{pick}), run)];
  });
  return gather_tuples(points, 3, picks);
}

/// Points sorted by the buckets of a CubeGrid.
template <class Real, class Index>
struct PointBins {
  Array<BinnedPoint<Real, Index>> points;
  Array<Bucket<Index>> buckets;
  Id block_places;
  CubeGrid grid;
  Nearness is_near;

  NearSearch<Real, Index> write(const Device& device) {
    return {points.write(device), buckets.read(device), block_places, grid, is_near};
  }
};

template <class Real, class Index>
PointBins<Real, Index> bin_points(const Array<Real>& points, Array<Index> ids, double tolerance) {
  using Point = BinnedPoint<Real, Index>;
  const Id count = ids.size();
  const CubeGrid grid(best_cube_side(sample_of(points, ids), count, tolerance));
  const Id block_places = std::min<Id>(count, Point::undecided - CubeGrid::bucket_count(0));
  const Real* coordinates = read(points);

  Array<Index> keys(count);
  const Index* id = read(ids);
  Index* key = write(keys);
  for_each("find buckets", count, [=] SLUICE_WORKLET(Id i) {
    const Real* xyz = coordinates + 3 * Id{id[i]};
    key[i] = static_cast<Index>(
        CubeGrid::bucket_of(grid.cube_of({xyz[0], xyz[1], xyz[2]}), block_places));
  });
  sort_by_key(keys, ids);

  PointBins<Real, Index> bins{Array<Point>(count),
                              filled(CubeGrid::bucket_count(block_places), Bucket<Index>{}),
                              block_places, grid, Nearness(tolerance)};
  id = read(ids);
  key = write(keys);
  Point* binned = write(bins.points);
  Bucket<Index>* buckets = write(bins.buckets);
  for_each("bin points", count, [=] SLUICE_WORKLET(Id place) {
    const Real* xyz = coordinates + 3 * Id{id[place]};
    binned[place] = {{xyz[0], xyz[1], xyz[2]}, id[place], Point::undecided};
  });
  for_each("bound buckets", count, [=] SLUICE_WORKLET(Id place) {
    Bucket<Index>& bucket = buckets[key[place]];
    if (place == 0 || key[place - 1] != key[place]) bucket.begin = static_cast<Index>(place);
    if (place + 1 == count || key[place + 1] != key[place]) {
      bucket.end = static_cast<Index>(place + 1);
    }
  });
  return bins;
}

/// Lets all undecided points try at once, again and again while that pays. Returns those left.
template <class Real, class Index>
RankedBits settle_in_rounds(PointBins<Real, Index>& bins) {
  constexpr int most_rounds = 48;
  const Id count = bins.points.size();
  const NearSearch<Real, Index> search = write(bins);
  RankedBits waiting = make_ranked_bits(
      "all points", words_for(count),
      [=] SLUICE_WORKLET(Id word) { return first_bits(count - word * word_bits); });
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

/// Long chains and crowds are quickest on one thread of the host, whatever the device.
template <class Real, class Index>
void settle_in_order(PointBins<Real, Index>& bins, const RankedBits& waiting) {
  Array<Index> places = list_set_bits<Index>(waiting);
  Array<Index> ids(places.size());
  const BinnedPoint<Real, Index>* binned = read(bins.points);
  const Index* place = read(places);
  Index* id = write(ids);
  for_each("waiting ids", ids.size(), [=] SLUICE_WORKLET(Id i) { id[i] = binned[place[i]].id; });
  sort_by_key(ids, places);

  constexpr std::size_t lead = 16;
  constexpr std::size_t between_checks = 1024;
  const NearSearch<Real, Index> search = bins.write(cpu());
  const std::span<const Index> order = places.host();
  current_monitor().step_started("settle in order", order.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i % between_checks == 0) check_cancelled();
    if (i + 2 * lead < order.size()) {
      __builtin_prefetch(&search.points[order[i + 2 * lead]].owner);
      if (const Id soon = order[i + lead]; search.is_undecided(soon)) {
        __builtin_prefetch(&search.bucket_of(search.grid.cube_of(search.points[soon].position())));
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
    if (waiting.count() > 0) settle_in_order(bins, waiting);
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
