#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/common/weld.hpp>
#include <sluice/filters/merge_points/collapse.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Triangles keep their size or go, so they are renumbered and compacted in one step.
template <class Index, class NewIndex>
CollapsedCells collapse_triangles(const Array<Index>& connectivity, const Array<NewIndex>& map) {
  const Index* old_ids = read(connectivity);
  const NewIndex* old_to_new = read(map);
  const Id count = connectivity.size() / 3;
  const RankedBits kept = rank_bits(pack_bits("test triangles", count, [=] SLUICE_WORKLET(Id cell) {
    const NewIndex a = old_to_new[old_ids[3 * cell]];
    const NewIndex b = old_to_new[old_ids[3 * cell + 1]];
    const NewIndex c = old_to_new[old_ids[3 * cell + 2]];
    return a != b && b != c && c != a;
  }));
  Array<Index> result(3 * kept.count());
  Index* out = write(result);
  for_each_set_bit("renumber triangles", kept, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    for (const auto [bit, rank] : bits) {
      const Index* corners = old_ids + 3 * (word * word_bits + bit);
      const std::array ids{old_to_new[corners[0]], old_to_new[corners[1]], old_to_new[corners[2]]};
      for (int corner = 0; corner < 3; ++corner) {
        out[3 * rank + corner] = static_cast<Index>(ids[corner]);
      }
    }
  });
  return {Cells::uniform(CellType::triangle, 3, result),
          kept.count() < count ? std::optional(kept) : std::nullopt};
}

SLUICE_FUNCTION bool is_polygon(CellType type) {
  return type == CellType::triangle || type == CellType::quad || type == CellType::polygon;
}

SLUICE_FUNCTION bool is_line(CellType type) {
  return type == CellType::line || type == CellType::polyline;
}

/// Searching a polygon for repeats takes quadratic time, so larger ones are welded instead.
constexpr Id most_searched_corners = 64;

/// The corners of the large polygons, end to end, and which are the first at their point.
struct LargePolygons {
  Offsets first_corner;
  RankedBits firsts;
};

template <class Index>
LargePolygons weld_large_polygons(CellsView<Index> cells, Id count) {
  const Offsets sizes = count_and_scan("find large polygons", count, [=] SLUICE_WORKLET(Id cell) {
    const Id size = cells.size(cell);
    return size > most_searched_corners && is_polygon(cells.type(cell)) ? size : 0;
  });
  if (sizes.total == 0) return {};
  Array<std::array<Id, 2>> keys(sizes.total);
  std::array<Id, 2>* key = write(keys);
  const Offsets::View first = read(sizes);
  for_each("list large polygons", count, [=] SLUICE_WORKLET(Id cell) {
    const Id begin = first[cell];
    const Id size = first[cell + 1] - begin;
    for (Id corner = 0; corner < size; ++corner) {
      key[begin + corner] = {cell, cells.points(cell)[corner]};
    }
  });
  return {sizes, weld<Id>(keys.size(), [=] SLUICE_WORKLET(Id i) { return key[i]; }).lowest};
}

/// Which corners of renumbered cells stay.
template <class Index>
struct Corners {
  CellsView<Index> cells;
  Offsets::View first_large;
  const Word* large_firsts;

  /// Calls `visit(point)` for each corner that is no repeat.
  template <class Visit>
  SLUICE_FUNCTION void for_each_left(Id cell, Visit visit) const {
    const Index* points = cells.points(cell);
    const Id size = cells.size(cell);
    const CellType type = cells.type(cell);
    for (Id corner = 0; corner < size; ++corner) {
      bool repeats = false;
      if (!is_polygon(type)) {
        repeats = is_line(type) && corner > 0 && points[corner - 1] == points[corner];
      } else if (size > most_searched_corners) {
        repeats = !test_bit(large_firsts, first_large[cell] + corner);
      } else {
        for (Id earlier = 0; earlier < corner; ++earlier)
          repeats |= points[earlier] == points[corner];
      }
      if (!repeats) visit(points[corner]);
    }
  }

  /// 0 for a cell that is dropped.
  SLUICE_FUNCTION Id new_size(Id cell) const {
    const CellType type = cells.type(cell);
    if (type == CellType::triangle_strip) return is_flat_strip(cell) ? 0 : cells.size(cell);
    Id size = 0;
    for_each_left(cell, [&](Index) { ++size; });
    // Some programs write segments as polygons of two points, which stay unless they collapse.
    return size == cells.size(cell) || size >= (is_line(type) ? 2 : 3) ? size : 0;
  }

  SLUICE_FUNCTION CellType new_type(Id cell, Id size) const {
    const CellType type = cells.type(cell);
    if (size == cells.size(cell)) return type;
    if (is_line(type)) return size == 2 ? CellType::line : type;
    return size == 3 ? CellType::triangle : size == 4 ? CellType::quad : type;
  }

  /// Whether it has repeats, and fewer than three points without them.
  SLUICE_FUNCTION bool is_flat_strip(Id cell) const {
    const Index* points = cells.points(cell);
    const Id size = cells.size(cell);
    if (size < 3) return size == 2 && points[0] == points[1];
    Index second = points[0];
    for (Id corner = 1; corner < size; ++corner) {
      if (points[corner] == points[0] || points[corner] == second) continue;
      if (second != points[0]) return false;
      second = points[corner];
    }
    return true;
  }
};

template <class Out, class Index>
Cells write_collapsed(Corners<Index> corners, const RankedBits& kept, const Offsets& sizes) {
  Array<std::uint8_t> types(kept.count());
  Array<Out> offsets(kept.count() + 1);
  Array<Out> connectivity(sizes.total);
  std::uint8_t* type = write(types);
  Out* offset = write(offsets);
  Out* ids = write(connectivity);
  const Offsets::View first = read(sizes);
  for_each_set_bit("collapse cells", kept, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    for (const auto [bit, rank] : bits) {
      const Id cell = word * word_bits + bit;
      Id next = first[cell];
      corners.for_each_left(cell, [&](Index point) { ids[next++] = static_cast<Out>(point); });
      type[rank] = static_cast<std::uint8_t>(corners.new_type(cell, next - first[cell]));
      if (rank == 0) offset[0] = 0;
      offset[rank + 1] = static_cast<Out>(next);
    }
  });
  return Cells::mixed(types, offsets, connectivity);
}

template <class Index>
CollapsedCells collapse_renumbered(const Cells& cells) {
  const CellsView<Index> view = cells.read<Index>(this_device());
  const bool are_small = cells.is_uniform() && cells.uniform_size <= most_searched_corners;
  const LargePolygons large = are_small ? LargePolygons{} : weld_large_polygons(view, cells.count);
  const Corners<Index> corners{view, read(large.first_corner), read(large.firsts.words)};
  const Offsets sizes = count_and_scan(
      "size cells", cells.count, [=] SLUICE_WORKLET(Id cell) { return corners.new_size(cell); });
  if (sizes.total == cells.connectivity.size()) return {cells};

  const Offsets::View first = read(sizes);
  const RankedBits kept =
      rank_bits(pack_bits("test cells", cells.count, [=] SLUICE_WORKLET(Id cell) {
        return first[cell + 1] > first[cell] || view.size(cell) == 0;
      }));
  // Uniform cells had no offsets, which may need more bits than their ids.
  const bool is_wide = index_type_for(sizes.total) == ValueType::int64;
  return {is_wide ? write_collapsed<Id>(corners, kept, sizes)
                  : write_collapsed<Index>(corners, kept, sizes),
          kept.count() < cells.count ? std::optional(kept) : std::nullopt};
}

}  // namespace

CollapsedCells collapse(const Cells& cells, const AnyArray& old_to_new) {
  if (cells.is_uniform() && cells.uniform_type == CellType::vertex) {
    return {renumbered(cells, old_to_new)};
  }
  return with_index_type(cells.index_type(), [&]<class Index>() {
    if (!cells.is_uniform() || cells.uniform_type != CellType::triangle) {
      return collapse_renumbered<Index>(renumbered(cells, old_to_new));
    }
    return with_index_type(old_to_new.type(), [&]<class NewIndex>() {
      return collapse_triangles(cells.connectivity.as<Index>(), old_to_new.as<NewIndex>());
    });
  });
}

}  // namespace sluice::SLUICE_DEVICE
