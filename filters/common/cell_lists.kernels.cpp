#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/common/cell_lists.hpp>
#include <sluice/filters/common/make_cells.hpp>
#include <sluice/filters/common/selection.hpp>
#include <sluice/filters/common/subset.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

AnyArray ranks_of(const AnyArray& ids, const RankedBits& used, ValueType type) {
  AnyArray result(type, ids.size());
  const IdReader in(ids, this_device());
  const IdWriter out(result, this_device());
  const RankedBits::View ranks = read(used);
  for_each("rank ids", ids.size(), [=] SLUICE_WORKLET(Id i) { out.set(i, ranks.rank(in[i])); });
  return result;
}

/// The number of ids that the cells have, which leaves out any room for more.
Id size_of_list(const Cells& cells) {
  return cells.is_uniform() ? cells.count * cells.uniform_size : cells.connectivity.size();
}

template <class Index>
void copy_ids(const AnyArray& ids, const AnyArray& target, Id at) {
  Array<Index> out = target.as<Index>();
  copy_into(ids_as(target.type(), ids).as<Index>(), out, at);
}

/// Writes the types and offsets of a list that stands after `first_cell` cells of `first_id` ids.
template <class Index>
void describe(const Cells& cells, Id first_cell, Id first_id, const Cells& whole) {
  Array<std::uint8_t> types = whole.types;
  Index* offsets = write(whole.offsets.as<Index>()) + first_cell;
  const Kernel kernel{"list cells", 16 * Kernel::default_grain};
  if (cells.is_uniform()) {
    const Id size = cells.uniform_size;
    for_each(kernel, cells.count + 1, [=] SLUICE_WORKLET(Id cell) {
      offsets[cell] = static_cast<Index>(first_id + cell * size);
    });
    copy_into(constant(cells.count, static_cast<std::uint8_t>(cells.uniform_type)), types,
              first_cell);
    return;
  }
  const IdReader own(cells.offsets, this_device());
  for_each(kernel, cells.count + 1, [=] SLUICE_WORKLET(Id cell) {
    offsets[cell] = static_cast<Index>(first_id + own[cell]);
  });
  copy_into(cells.types, types, first_cell);
}

/// The offsets of two lists of lists as one. Empty offsets stand for that many empty lists.
Array<Id> join_offsets(const Array<Id>& first, Id first_count, Id first_total,
                       const Array<Id>& second, Id second_count) {
  Array<Id> result(first_count + second_count + 1);
  const Id* before = read(first);
  const Id* after = read(second);
  Id* out = write(result);
  for_each("join offsets", result.size(), [=] SLUICE_WORKLET(Id i) {
    if (i < first_count) {
      out[i] = before ? before[i] : 0;
    } else {
      out[i] = first_total + (after ? after[i - first_count] : 0);
    }
  });
  return result;
}

PolyhedronFaces join_faces(const Cells& first, const Cells& second) {
  const PolyhedronFaces& a = first.faces;
  const PolyhedronFaces& b = second.faces;
  if (a.empty() && b.empty()) return {};
  const Id a_count = a.empty() ? 0 : a.first_point.size() - 1;
  const Id b_count = b.empty() ? 0 : b.first_point.size() - 1;
  return {join_offsets(a.first_face, first.count, a_count, b.first_face, second.count),
          join_offsets(a.first_point, a_count, a.point_ids.size(), b.first_point, b_count),
          concatenate(std::array<AnyArray, 2>{a.point_ids, b.point_ids}).as<Id>()};
}

/// Which of a surface's four lists a cell belongs to.
SLUICE_FUNCTION int surface_list_of(CellType type) {
  if (type <= CellType::poly_vertex) return 0;
  if (type <= CellType::polyline) return 1;
  return type == CellType::triangle_strip ? 3 : 2;
}

struct CellCopier {
  AnyCellsView cells;
  const Id* listed;

  template <class Out>
  SLUICE_FUNCTION void operator()(Id item, Out& out) const {
    const Id cell = listed[item];
    const IdReader ids = cells.points(cell);
    out.begin(cells.type(cell), cell);
    for (Id i = 0, size = cells.size(cell); i < size; ++i) out.add(ids[i]);
  }
};

}  // namespace

CellTypeSet cell_types_of(const Cells& cells) {
  CellTypeSet present;
  if (cells.is_uniform()) return present.set(static_cast<std::size_t>(cells.uniform_type));
  // The numbers of all types are below 128.
  Array<Word> seen_array = filled<Word>(2, 0);
  Word* seen = write(seen_array);
  const std::uint8_t* types = read(cells.types);
  const Id count = cells.count;
  constexpr Id run = 32;
  for_each({"find cell types", 1024}, (count + run - 1) / run, [=] SLUICE_WORKLET(Id index) {
    Word low = 0;
    Word high = 0;
    for (Id cell = run * index; cell < std::min(run * (index + 1), count); ++cell) {
      const Word bit = Word{1} << (types[cell] & 63);
      low |= types[cell] < word_bits ? bit : 0;
      high |= types[cell] < word_bits ? 0 : bit;
    }
    if ((low & ~atomic_load(seen[0])) != 0) atomic_or(seen[0], low);
    if (high != 0 && (high & ~atomic_load(seen[1])) != 0) atomic_or(seen[1], high);
  });
  const auto words = seen_array.host();
  present = CellTypeSet(words[1]) << word_bits | CellTypeSet(words[0]);
  return present;
}

Cells simplest_form(const Cells& cells) {
  const std::vector<CellType> types = members_of(cell_types_of(cells));
  const CellTypeInfo& info = info_of(types.front());
  if (types.size() > 1 || info.takes_more_points || info.points == 0) return cells;
  return Cells::uniform(info.type, info.points, cells.connectivity);
}

Cells with_ranks(const Cells& cells, const RankedBits& used) {
  const ValueType type = cells.is_uniform() ? index_type_for(used.count()) : cells.index_type();
  Cells result = cells;
  result.connectivity = ranks_of(cells.connectivity, used, type);
  if (!cells.faces.empty()) {
    result.faces.point_ids = ranks_of(cells.faces.point_ids, used, ValueType::int64).as<Id>();
  }
  return result;
}

AnyArray room_for_both(Id size, const Cells& second, Id point_count) {
  const Id total = size + second.connectivity.size();
  return {index_type_for(std::max(total, point_count)), total};
}

Cells concatenate(const Cells& first, const Cells& second, Id point_count) {
  if (second.count == 0) return first;
  if (first.count == 0) return second;
  const Id size = size_of_list(first);
  const bool has_room = first.connectivity.size() > size;
  Cells whole = first;
  whole.count += second.count;
  whole.faces = join_faces(first, second);
  if (!has_room) whole.connectivity = room_for_both(size, second, point_count);
  const bool is_uniform = first.is_uniform() && second.is_uniform() &&
                          first.uniform_type == second.uniform_type &&
                          first.uniform_size == second.uniform_size;
  if (!is_uniform) {
    whole = {whole.count,
             whole.connectivity,
             AnyArray(whole.index_type(), whole.count + 1),
             Array<std::uint8_t>(whole.count),
             CellType::empty,
             0,
             whole.faces};
  }
  with_index_type(whole.index_type(), [&]<class Index>() {
    if (!has_room) copy_ids<Index>(first.connectivity, whole.connectivity, 0);
    copy_ids<Index>(second.connectivity, whole.connectivity, size);
    if (is_uniform) return;
    describe<Index>(first, 0, 0, whole);
    describe<Index>(second, first.count, size, whole);
  });
  return whole;
}

Dataset in_surface_order(const Dataset& mesh) {
  Dataset result = mesh;
  Mesh& surface = std::get<Mesh>(result.geometry);
  surface.is_surface = true;
  std::bitset<4> lists;
  for (const CellType type : members_of(cell_types_of(surface.cells)))
    lists.set(surface_list_of(type));
  if (lists.count() <= 1) return result;

  const AnyCellsView cells(surface.cells, this_device());
  std::vector<AnyArray> parts;
  parts.reserve(4);
  for (int list = 0; list < 4; ++list) {
    parts.emplace_back(list_set_bits(
        rank_bits(pack_bits("sort cells", surface.cells.count, [=] SLUICE_WORKLET(Id cell) {
          return surface_list_of(cells.type(cell)) == list;
        }))));
  }
  const Array<Id> order = concatenate(parts).as<Id>();
  surface.cells = make_cells("sort cells", order.size(), mesh.point_count(), Sources::dropped,
                             CellCopier{cells, read(order)})
                      .cells;
  result.cell_fields = gather_tuples(mesh.cell_fields, order);
  return result;
}

}  // namespace sluice::SLUICE_DEVICE
