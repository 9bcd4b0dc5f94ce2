#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/data/piece_marks.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/pieces/zones.hpp>

namespace sluice {

using namespace on_cpu;

namespace {

const Cells& cells_of(const Dataset& mesh) {
  return std::get<Mesh>(mesh.geometry).cells;
}

void flag_all_but(const BitField& counted, Fields& fields, Id count) {
  std::uint8_t* flags = flags_for_writing(fields, count);
  const Word* words = read(counted);
  for_each("flag duplicates", count, [=](Id item) {
    if (!test_bit(words, item)) flags[item] |= ghost::duplicate;
  });
}

}  // namespace

MarkReader::MarkReader(const Dataset& piece) {
  const Field* marks = find_field(piece.cell_fields, piece_marks);
  if (marks == nullptr) return;
  if (marks->values.type() == ValueType::uint8) {
    narrow_ = read(marks->values.as<std::uint8_t>());
  } else {
    wide_ = read(marks->values.as<std::int32_t>());
  }
}

Dataset subset_of(const Dataset& mesh, const RankedBits& cells, const RankedBits& points) {
  if (cells.count() == mesh.cell_count() && points.count() == mesh.point_count()) return mesh;
  const Mesh& all = std::get<Mesh>(mesh.geometry);
  return {
      Mesh{compact(all.points, 3, {points}), compact(all.cells, cells, &points), all.is_surface},
      compact(mesh.point_fields, {points}), compact(mesh.cell_fields, {cells}), mesh.global_fields};
}

std::uint8_t* flags_for_writing(Fields& fields, Id count) {
  const Array<std::uint8_t> before = ghost::flags(fields);
  Array<std::uint8_t> flags = before.empty() ? filled<std::uint8_t>(count, 0) : copy(before);
  set_field(fields, {std::string(ghost::field_name), flags});
  return write(flags);
}

RankedBits ZonedHalo::cells_where(const Dataset& mesh,
                                  FunctionRef<bool(const Zone&)> is_wanted) const {
  std::vector<std::uint8_t> wanted(zones_.size());
  std::ranges::transform(zones_, wanted.begin(), is_wanted);
  const std::uint8_t* by_mark = wanted.data();
  const MarkReader marks(mesh);
  return rank_bits(pack_bits("find zones", mesh.cell_count(),
                             [=](Id cell) { return by_mark[marks[cell]] != 0; }));
}

RankedBits ZonedHalo::points_of(const Dataset& mesh, const RankedBits& cells) const {
  const Id count = mesh.point_count();
  RankedBits used = used_points(cells_of(mesh), count, cells);
  if (!keeps_loose_points_) return used;
  const BitField loose = invert_bits(used_points(cells_of(mesh), count).words, count);
  return rank_bits(combine_bits(used.words, BitOperation::either, loose));
}

BitField ZonedHalo::counted_points(const Dataset& mesh) const {
  const RankedBits own = cells_where(mesh, [](const Zone& zone) { return zone.depth == 0; });
  const RankedBits earlier =
      cells_where(mesh, [](const Zone& zone) { return zone.is_earlier && zone.depth == 1; });
  return combine_bits(points_of(mesh, own).words, BitOperation::first_only,
                      used_points(cells_of(mesh), mesh.point_count(), earlier).words);
}

Dataset ZonedHalo::within(const Dataset& piece, int layers) const {
  if (MarkReader(piece).empty()) return piece;
  const RankedBits kept =
      cells_where(piece, [&](const Zone& zone) { return zone.depth <= layers; });
  if (kept.count() == piece.cell_count()) return piece;
  return subset_of(piece, kept, points_of(piece, kept));
}

Dataset ZonedHalo::flagged(const Dataset& piece, int layers) const {
  if (MarkReader(piece).empty()) return piece;
  Dataset result = piece;
  flag_all_but(counted_points(piece), result.point_fields, piece.point_count());
  result = within(result, layers);
  if (layers > 0) {
    flag_all_but(cells_where(result, [](const Zone& zone) { return zone.depth == 0; }).words,
                 result.cell_fields, result.cell_count());
  }
  return result;
}

Dataset ZonedHalo::own_points(const Dataset& piece) const {
  if (MarkReader(piece).empty()) return piece;
  const Selection own{rank_bits(counted_points(piece))};
  return {Mesh{compact(std::get<Mesh>(piece.geometry).points, 3, own)},
          compact(piece.point_fields, own),
          {},
          piece.global_fields};
}

/// A point is named after the first corner at which the cells of the earliest piece use it. Later
/// pieces have those cells as ghosts, and so come to the same name by themselves.
Part ZonedHalo::part(const Dataset& piece) const {
  const MarkReader marks(piece);
  if (marks.empty()) return {{.dataset = piece}};
  constexpr Id nameless = INT64_MAX;
  Array<Id> names = filled<Id>(piece.point_count(), nameless);
  Id* name = write(names);
  std::vector<Id> corners_so_far(zones_.size());
  const Array<Id> at_seams =
      list_set_bits(cells_where(piece, [](const Zone& zone) { return zone.names_points; }));
  with_index_type(cells_of(piece).index_type(), [&]<class Index>() {
    const CellsView<Index> cells = cells_of(piece).read<Index>(cpu());
    for (const Id cell : at_seams.host()) {
      for (const Index point : std::span(cells.points(cell), cells.size(cell))) {
        name[point] =
            std::min(name[point], zones_[marks[cell]].key + corners_so_far[marks[cell]]++);
      }
    }
  });

  const RankedBits own = cells_where(piece, [](const Zone& zone) { return zone.depth == 0; });
  const RankedBits points = points_of(piece, own);
  const RankedBits named = rank_bits(pack_bits(
      "find seam points", names.size(), [=](Id point) { return name[point] != nameless; },
      points.words));
  Array<Id> seam_points = list_set_bits(named);
  const RankedBits::View new_ids = read(points);
  for (Id& point : seam_points.host_for_writing()) point = new_ids.rank(point);
  Dataset unmarked = piece;
  take_marks(unmarked);
  return {{.dataset = subset_of(unmarked, own, points)},
          seam_points,
          compact(names, 1, {named}).as<Id>()};
}

}  // namespace sluice
