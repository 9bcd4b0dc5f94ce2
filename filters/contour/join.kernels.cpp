#include <sluice/algorithms/for_each.hpp>
#include <sluice/filters/common/roles.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/contour/level_set.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

using LevelSets = std::span<const LevelSet>;

AnyArray join(const LevelSets& sets, FunctionRef<AnyArray(const LevelSet&)> part_of) {
  std::vector<AnyArray> parts;
  for (const LevelSet& set : sets) parts.push_back(part_of(set));
  return concatenate(parts);
}

template <class Index>
void copy_shifted(const Array<Index>& ids, Id shift, Index* out) {
  const Index* in = read(ids);
  for_each({"shift ids", 8 * Kernel::default_grain}, ids.size(),
           [=] SLUICE_WORKLET(Id i) { out[i] = static_cast<Index>(in[i] + shift); });
}

/// The types and offsets of `counts` vertices, lines and triangles.
template <class Index>
Cells mixed_cells(const std::array<Id, 3>& counts, const Array<Index>& connectivity) {
  const Id first_line = counts[0];
  const Id first_triangle = first_line + counts[1];
  const Id count = first_triangle + counts[2];
  Array<std::uint8_t> type_array(count);
  Array<Index> offset_array(count + 1);
  std::uint8_t* types = write(type_array);
  Index* offsets = write(offset_array);
  for_each("list cells", count + 1, [=] SLUICE_WORKLET(Id cell) {
    offsets[cell] = static_cast<Index>(cell + std::max<Id>(cell - first_line, 0) +
                                       std::max<Id>(cell - first_triangle, 0));
    const CellType type = cell < first_line       ? CellType::vertex
                          : cell < first_triangle ? CellType::line
                                                  : CellType::triangle;
    if (cell < count) types[cell] = static_cast<std::uint8_t>(type);
  });
  return Cells::mixed(type_array, offset_array, connectivity);
}

/// A surface has all its vertices first, then its lines, and then its triangles.
template <class Index>
Array<Index> join_connectivity(const LevelSets& sets, Id size) {
  Array<Index> connectivity(size);
  Id done = 0;
  for (int kind = 0; kind < 3; ++kind) {
    Id first_point = 0;
    for (const LevelSet& set : sets) {
      const auto ids =
          ids_as(value_type_of<Index>, set.primitives[kind].connectivity).template as<Index>();
      if (ids.size() == size && first_point == 0) return ids;
      if (!ids.empty()) copy_shifted(ids, first_point, write(connectivity) + done);
      done += ids.size();
      first_point += set.points.size() / 3;
    }
  }
  return connectivity;
}

Cells join_cells(const LevelSets& sets, Id point_count) {
  std::array<Id, 3> counts{};
  for (const LevelSet& set : sets) {
    for (int kind = 0; kind < 3; ++kind)
      counts[kind] += set.primitives[kind].connectivity.size() / (kind + 1);
  }
  const Id size = counts[0] + 2 * counts[1] + 3 * counts[2];
  const bool is_mixed = std::ranges::count(counts, 0) < 2;
  return with_index_type(index_type_for(is_mixed ? size : point_count), [&]<class Index>() {
    const Array<Index> connectivity = join_connectivity<Index>(sets, size);
    if (is_mixed) return mixed_cells(counts, connectivity);
    if (counts[0] > 0) return Cells::uniform(CellType::vertex, 1, connectivity);
    return counts[1] > 0 ? Cells::uniform(CellType::line, 2, connectivity)
                         : Cells::uniform(CellType::triangle, 3, connectivity);
  });
}

}  // namespace

Dataset join_level_sets(const Dataset& source, LevelSets sets, const std::string& chosen) {
  const AnyArray points = join(sets, [](const LevelSet& set) { return set.points; });
  Dataset result{
      Mesh{points, join_cells(sets, points.size() / 3), true}, {}, {}, source.global_fields};
  if (!source.point_fields.empty()) {
    const AnyArray terms =
        join(sets, [](const LevelSet& set) { return Array<Id>(set.stencils.terms.buffer()); });
    result.point_fields =
        interpolate(source.point_fields, {Array<Stencils::Term>(terms.buffer())}, chosen);
  }
  std::array<AnyArray, 3> source_cells;
  for (int kind = 0; kind < 3; ++kind) {
    source_cells[kind] =
        join(sets, [&](const LevelSet& set) { return set.primitives[kind].source_cells; });
  }
  result.cell_fields = gather_tuples(source.cell_fields, concatenate(source_cells));
  adapt_roles(result.point_fields);
  adapt_roles(result.cell_fields);
  return result;
}

}  // namespace sluice::SLUICE_DEVICE
