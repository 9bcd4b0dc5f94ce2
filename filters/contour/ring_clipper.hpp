#pragma once

#include <sluice/data/cell_type.hpp>
#include <sluice/filters/contour/heights.hpp>

namespace sluice {

/// A point of a cut, by the ids of its edge's ends, the lower first. A point of the mesh is its own
/// id twice, and so is every crossing at a point that ties with the isovalue.
using EdgeKey = std::array<Id, 2>;

/// Cuts polygons of any size along a contour, by the rule of cases.hpp. Its output is for
/// make_cells: polygons that have the two ids of an EdgeKey for each corner.
struct RingClipper {
  static constexpr Id no_point = -1;

  Heights heights;

  SLUICE_FUNCTION bool is_high(Id point) const { return heights[point] >= 0; }

  SLUICE_FUNCTION EdgeKey key(Id a, Id b) const {
    if (heights[a] == 0) return {a, a};
    if (heights[b] == 0) return {b, b};
    return {a < b ? a : b, a < b ? b : a};
  }

  /// A polygon for each run of high points, or else one for all that is left. `ring` has a size()
  /// and the ids of the points.
  template <class Ring, class Out>
  SLUICE_FUNCTION void clip(const Ring& ring, bool keeps_high, bool is_backward, Id source,
                            Out& out) const {
    const int size = ring.size();
    const auto point = [&](int i) { return ring[i < size ? i : i - size]; };
    // Even places are the points, and odd ones the edges between them.
    const auto key_at = [&](int place) -> EdgeKey {
      const Id from = point(place / 2);
      const Id to = point((place + 1) / 2);
      if (is_high(from) != is_high(to)) return key(from, to);
      if (place % 2 == 0 && is_high(from) == keeps_high) return {from, from};
      return {no_point, no_point};
    };
    bool has_runs = false;
    for (int before = 0; keeps_high && before < size; ++before) {
      if (is_high(point(before)) || !is_high(point(before + 1))) continue;
      int last = before + 1;
      while (is_high(point(last + 1))) ++last;
      add_polygon(2 * before + 1, 2 * last + 2, key_at, is_backward, source, out);
      has_runs = true;
    }
    if (!has_runs) add_polygon(0, 2 * size, key_at, is_backward, source, out);
  }

  /// The keys at the places from `begin` to `end`, without repeats, unless fewer than three are
  /// left.
  template <class KeyAt, class Out>
  SLUICE_FUNCTION static void add_polygon(int begin, int end, const KeyAt& key_at, bool is_backward,
                                          Id source, Out& out) {
    const auto own_at = [&](int place) {
      return key_at(is_backward ? begin + end - 1 - place : place);
    };
    EdgeKey previous{no_point, no_point};
    for (int place = end - 1; place >= begin && previous[0] == no_point; --place)
      previous = own_at(place);
    // The first two corners wait for a third.
    EdgeKey first{};
    EdgeKey second{};
    int count = 0;
    const auto add = [&](const EdgeKey& corner) {
      out.add(corner[0]);
      out.add(corner[1]);
    };
    for (int place = begin; place < end; ++place) {
      const EdgeKey own = own_at(place);
      if (own[0] == no_point || (own[0] == previous[0] && own[1] == previous[1])) continue;
      previous = own;
      if (++count == 1) first = own;
      if (count == 2) second = own;
      if (count == 3) {
        out.begin(CellType::polygon, source);
        add(first);
        add(second);
      }
      if (count >= 3) add(own);
    }
  }
};

}  // namespace sluice
