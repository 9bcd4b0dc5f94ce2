// Most cells are kept or dropped whole, as by a threshold. Only the border, the cells that a cut
// crosses, is taken out as a mesh of its own, cut, and joined to them again.

#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/clip/clip_kernels.hpp>
#include <sluice/filters/clip/cut.hpp>
#include <sluice/filters/common/cell_bits.hpp>
#include <sluice/filters/common/cloud.hpp>
#include <sluice/filters/common/id_reader.hpp>
#include <sluice/filters/common/query.hpp>
#include <sluice/filters/common/roles.hpp>
#include <sluice/filters/common/scalars.hpp>
#include <sluice/filters/contour/linearize.hpp>
#include <sluice/filters/slice/plane_heights.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

using enum BitOperation;

std::string name_of_field(const ClipRegion& region) {
  return region.field ? region.field->field.name : "";
}

/// The input with linear cells, and the field's values if there is one.
ScalarMesh prepare(const Dataset& input, const ClipRegion& region) {
  ScalarMesh source{with_vertices(input.point_count() <= 1 ? as_mesh(input) : input)};
  if (region.field) source.scalars = scalars_of(region.field->field, region.field->component);
  const auto* mesh = std::get_if<Mesh>(&source.dataset.geometry);
  if (mesh == nullptr) return source;
  const CellTypeSet types = cell_types_of(mesh->cells);
  require_subdivision(types, "clip");
  if (!needs_linearizing(types)) return source;
  if (!region.field) source.scalars = heights_above(region.planes.front(), source.dataset);
  const Bounds kept = !region.is_inverted        ? Bounds{.low = region.value}
                      : region.planes.size() > 1 ? Bounds{}
                                                 : Bounds{.high = region.value};
  return linearize(source, kept, name_of_field(region));
}

struct SortedCells {
  BitField whole;
  BitField border;
};

SortedCells sort_cells(const ScalarMesh& source, const ClipRegion& region) {
  const Dataset& dataset = source.dataset;
  BitField sound;
  BitField inside;
  BitField crossed;
  BitField touched;
  const auto add_cut = [&](const BitField& high, const BitField& low) {
    const auto [all, any] = marked_cells(dataset, high);
    if (sound.empty()) sound = cells_with_values(dataset, high, low);
    inside = combine_bits(inside, both, all);
    touched = combine_bits(touched, both, any);
    if (region.is_inverted)
      crossed = combine_bits(crossed, either, combine_bits(any, first_only, all));
  };
  if (region.field) {
    const std::array<Bounds, 2> tests{
        {{.low = region.value, .finite_only = true}, {.high = region.value, .finite_only = true}}};
    const std::vector<BitField> sides = classify_all(source.scalars, point_rows(dataset), tests);
    add_cut(sides[0], sides[1]);
  }
  for (const Plane& plane : region.planes) {
    const Level sides = sides_of_plane(dataset, plane);
    add_cut(sides.high, sides.low);
  }
  if (!region.is_inverted) {
    return {combine_bits(sound, both, inside),
            combine_bits(combine_bits(sound, both, touched), first_only, inside)};
  }
  return {combine_bits(combine_bits(sound, first_only, inside), first_only, crossed),
          combine_bits(sound, both, crossed)};
}

/// Each cell lies on one side of every plane by now.
Dataset cells_outside(const Dataset& split, const std::vector<Plane>& planes) {
  const Mesh& mesh = std::get<Mesh>(split.geometry);
  const AnyCellsView cells(mesh.cells, this_device());
  const PointReader points(mesh.points, this_device());
  const auto plane_array = Array<Plane>::copy_of(planes);
  const Plane* sides = read(plane_array);
  const Id side_count = plane_array.size();
  const BitField outside = pack_bits("find outside", mesh.cells.count, [=] SLUICE_WORKLET(Id cell) {
    const IdReader ids = cells.points(cell);
    for (Id side = 0; side < side_count; ++side) {
      double sum = 0;
      for (Id i = 0, size = cells.size(cell); i < size; ++i)
        sum += sides[side].height(points[ids[i]]);
      if (sum < 0) return true;
    }
    return false;
  });
  return extract_cells(split, rank_bits(outside), all_bits(split.point_count()));
}

/// The outside of a box is no intersection of sides. So its cells are split by every plane, which
/// lets the pieces fit together, and chosen afterwards.
Dataset cut_border(Dataset border, const ClipRegion& region) {
  const bool splits = region.is_inverted && region.planes.size() > 1;
  const KeptSide kept = splits               ? KeptSide::both
                        : region.is_inverted ? KeptSide::below
                                             : KeptSide::above;
  if (region.field) {
    const AnyArray scalars = border.point_fields.back().values;
    border.point_fields.pop_back();
    return cut(border, scalars, region.value, kept, name_of_field(region));
  }
  for (const Plane& plane : region.planes)
    border = cut(border, heights_above(plane, border), 0, kept, "");
  return splits ? cells_outside(border, region.planes) : border;
}

/// The pieces of the border, over the ids that their points will have in the output.
struct Pieces {
  Dataset dataset;
  /// The input's points that the pieces or the whole cells use.
  RankedBits old_points;
};

/// `whole_points` is changed. The first points of `cut` are at `places` in the input.
Pieces number_points(Dataset cut, const Array<Id>& places, BitField whole_points) {
  Mesh& mesh = std::get<Mesh>(cut.geometry);
  const RankedBits used = used_points(mesh.cells, cut.point_count());
  const Id old_count = places.size();
  const Word* used_words = read(used.words);
  const Id* place_of = read(places);
  Word* words = write(whole_points);
  for_each("mark old points", old_count, [=] SLUICE_WORKLET(Id point) {
    if (!test_bit(used_words, point)) return;
    Word& word = words[place_of[point] >> 6];
    const Word bit = Word{1} << (place_of[point] & 63);
    if ((atomic_load(word) & bit) == 0) atomic_or(word, bit);
  });
  const RankedBits old_points = rank_bits(whole_points);
  const Selection new_points{
      make_ranked_bits("new points", used.words.size(), [=] SLUICE_WORKLET(Id word) {
        return used_words[word] & ~first_bits(old_count - word * word_bits);
      })};

  const Id first_new = old_points.count();
  AnyArray new_ids(index_type_for(first_new + new_points.count()), cut.point_count());
  const IdWriter out(new_ids, this_device());
  const RankedBits::View old_ranks = read(old_points);
  const RankedBits::View new_ranks = read(new_points.bits);
  for_each("number points", cut.point_count(), [=] SLUICE_WORKLET(Id point) {
    out.set(point, point < old_count ? old_ranks.rank(place_of[point])
                                     : first_new + new_ranks.rank(point));
  });
  if (new_ids.type() == ValueType::int64) {
    mesh.cells.connectivity = ids_as(ValueType::int64, mesh.cells.connectivity);
    mesh.cells.offsets = ids_as(ValueType::int64, mesh.cells.offsets);
  }
  mesh.cells = renumbered(mesh.cells, new_ids);
  mesh.points = compact(mesh.points, 3, new_points);
  cut.point_fields = compact(cut.point_fields, new_points);
  return {cut, old_points};
}

void append(Fields& fields, const Fields& more) {
  for (std::size_t i = 0; i < fields.size(); ++i)
    fields[i].values = concatenate(std::array{fields[i].values, more[i].values});
}

Dataset join(const Dataset& input, const BitField& whole, Dataset cut, const Array<Id>& places) {
  Dataset result;
  Pieces pieces;
  if (const Extent* extent = extent_of(input.geometry)) {
    const Lattice lattice(*extent);
    const SparseBits cells = as_sparse(whole);
    pieces = number_points(std::move(cut), places,
                           as_dense(used_points(lattice, cells), lattice.word_count()));
    result = extract_cells(input, cells, as_sparse(pieces.old_points.words),
                           unaligned_cell_type(input.geometry),
                           room_for_both(cells.bits.count() << lattice.dimension(),
                                         std::get<Mesh>(pieces.dataset.geometry).cells,
                                         pieces.old_points.count() + pieces.dataset.point_count()));
  } else {
    const RankedBits cells = rank_bits(whole);
    pieces = number_points(
        std::move(cut), places,
        used_points(std::get<Mesh>(input.geometry).cells, input.point_count(), cells).words);
    result = extract_cells(input, cells, pieces.old_points);
  }
  Mesh& mesh = std::get<Mesh>(result.geometry);
  const Mesh& more = std::get<Mesh>(pieces.dataset.geometry);
  mesh.points = concatenate(std::array{mesh.points, more.points});
  append(result.point_fields, pieces.dataset.point_fields);
  append(result.cell_fields, pieces.dataset.cell_fields);
  mesh.cells = concatenate(mesh.cells, more.cells, result.point_count());
  return result;
}

Dataset clip(const Dataset& input, const ClipRegion& region) {
  const ScalarMesh source = prepare(input, region);
  const SortedCells sorted = sort_cells(source, region);
  Dataset with_scalars = source.dataset;
  if (region.field) with_scalars.point_fields.push_back({.values = source.scalars});
  Part border = extract_part(with_scalars, sorted.border);

  Dataset result =
      join(source.dataset, sorted.whole, cut_border(std::move(border.mesh), region), border.places);
  adapt_roles(result.point_fields);
  adapt_roles(result.cell_fields);
  result.global_fields = input.global_fields;
  const auto* mesh = std::get_if<Mesh>(&input.geometry);
  return mesh != nullptr && mesh->is_surface ? in_surface_order(result) : result;
}

SLUICE_IMPLEMENT(clip_on, clip);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
