#pragma once

#include <sluice/data/cell_type.hpp>
#include <sluice/filters/contour/heights.hpp>

namespace sluice {

/// A point of a cut, by the ids of its edge's ends, the lower first. A point of the mesh is its own
/// id twice, and so is every crossing at a point that ties with the isovalue.
using EdgeKey = std::array<Id, 2>;

struct EdgeKeyAt {
  const EdgeKey* keys;

  SLUICE_FUNCTION EdgeKey operator()(Id i) const { return keys[i]; }
};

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
    EdgeKey previous{no_point, no_point};
    int count = 0;
    // The first round finds the last corner, the second counts, and the third writes.
    for (int round = 0; round < 3; ++round) {
      if (round == 2 && count < 3) return;
      if (round == 2) out.begin(CellType::polygon, source);
      for (int place = begin; place < end; ++place) {
        const EdgeKey own = key_at(is_backward ? begin + end - 1 - place : place);
        if (own[0] == no_point || (own[0] == previous[0] && own[1] == previous[1])) continue;
        previous = own;
        count += round == 1 ? 1 : 0;
        if (round < 2) continue;
        out.add(own[0]);
        out.add(own[1]);
      }
    }
  }
};

}  // namespace sluice
