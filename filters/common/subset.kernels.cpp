#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/classify.hpp>
#include <sluice/algorithms/copy.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/common/id_reader.hpp>
#include <sluice/filters/common/subset.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Cells whose size the compiler knows, so that it unrolls the loops over their points.
template <int Size>
struct FixedCells {
  const std::int32_t* connectivity;

  SLUICE_FUNCTION static constexpr Id size(Id) { return Size; }
  SLUICE_FUNCTION const std::int32_t* points(Id cell) const { return connectivity + cell * Size; }
};

/// Calls `function` with the quickest view of the cells' points.
template <class Function>
decltype(auto) with_view(const Cells& cells, const Function& function) {
  if (cells.index_type() == ValueType::int64) return function(cells.read<Id>(this_device()));
  const auto view = cells.read<std::int32_t>(this_device());
  switch (cells.is_uniform() ? cells.uniform_size : 0) {
    case 3:
      return function(FixedCells<3>{view.connectivity});
    case 4:
      return function(FixedCells<4>{view.connectivity});
    case 8:
      return function(FixedCells<8>{view.connectivity});
    default:
      return function(view);
  }
}

/// In the lowest bit of each.
struct Marks {
  Word all;
  Word any;
};

template <class View>
SLUICE_FUNCTION Marks marks_of(const View& cells, Id cell, const Word* marked) {
  const auto* points = cells.points(cell);
  const Id size = cells.size(cell);
  Marks marks{1, 0};
  for (Id corner = 0; corner < size; ++corner) {
    const Word bits = marked[points[corner] >> 6] >> (points[corner] & 63);
    marks.any |= bits;
    marks.all &= bits;
  }
  return marks;
}

template <class View>
struct CellTest {
  View cells;
  const Word* marked;
  Word needs_all;
  Word refuses_all;

  SLUICE_FUNCTION bool operator()(Id cell) const {
    const auto [all, any] = marks_of(cells, cell, marked);
    return (any & ~((all & refuses_all) | (~all & needs_all)) & 1) != 0;
  }
};

/// A word for each of the `runs` of 64 cells, or for every run if that is null.
template <class View>
BitField test_cells(View cells, Id count, Marked wanted, const Word* marked,
                    const Array<Id>* runs) {
  const CellTest<View> test{cells, marked, wanted == Marked::all,
                            wanted == Marked::some_but_not_all};
  if (runs == nullptr) return pack_bits("test cells", count, test);
  const Id* listed = read(*runs);
  return pack_bits("test cells", runs->size() * word_bits, [=] SLUICE_WORKLET(Id i) {
    const Id cell = listed[i >> 6] * word_bits + (i & 63);
    return cell < count && test(cell);
  });
}

BitField test_runs(Marked wanted, const Cells& cells, const BitField& marked_points,
                   const Array<Id>* runs) {
  return with_view(cells, [&](auto view) {
    return test_cells(view, cells.count, wanted, read(marked_points), runs);
  });
}

/// Points are marked in bytes, which unlike bits take a plain store.
RankedBits ranked_marks(const Array<std::uint8_t>& marks) {
  BitField bits(words_for(marks.size()));
  const Interval<std::uint8_t> marked{1, 1};
  classify<std::uint8_t>(marks, RowLayout(marks.size()), {&marked, 1}, {&bits, 1});
  return rank_bits(bits);
}

template <class View>
MarkedCells test_both(View cells, Id count, const Word* marked) {
  Array<std::uint8_t> all_marks(count);
  std::uint8_t* all = write(all_marks);
  const BitField any = pack_bits("test cells", count, [=] SLUICE_WORKLET(Id cell) {
    const Marks marks = marks_of(cells, cell, marked);
    all[cell] = static_cast<std::uint8_t>(marks.all & marks.any & 1);
    return (marks.any & 1) != 0;
  });
  return {ranked_marks(all_marks).words, any};
}

template <class Index>
void mark_points(const Array<Index>& connectivity, std::uint8_t* marks) {
  const Index* points = read(connectivity);
  for_each({"mark used points", 8 * Kernel::default_grain}, connectivity.size(),
           [=] SLUICE_WORKLET(Id i) { atomic_store(marks[points[i]], 1); });
}

/// For so few ids that clearing a byte for each point would take longer than the atomics.
RankedBits few_points(const AnyArray& connectivity, Id point_count) {
  BitField bits = filled<Word>(words_for(point_count), 0);
  Word* words = write(bits);
  const IdReader points(connectivity, this_device());
  for_each("mark used points", connectivity.size(), [=] SLUICE_WORKLET(Id i) {
    const Word bit = Word{1} << (points[i] & 63);
    Word& word = words[points[i] >> 6];
    if ((atomic_load(word) & bit) == 0) atomic_or(word, bit);
  });
  return rank_bits(bits);
}

template <class View>
void mark_points(View cells, const RankedBits& kept, std::uint8_t* marks) {
  for_each_set_bit("mark used points", kept, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    for (const auto entry : bits) {
      const Id cell = word * word_bits + entry.bit;
      const auto* points = cells.points(cell);
      const Id size = cells.size(cell);
      for (Id corner = 0; corner < size; ++corner) atomic_store(marks[points[corner]], 1);
    }
  });
}

/// A point's rank among the used ones, or its own id if there is no such list.
struct NewPointIds {
  RankedBits::View used{};

  SLUICE_FUNCTION Id operator()(Id point) const { return used.words ? used.rank(point) : point; }
};

template <class View>
AnyArray compact_uniform(View cells, int size, const RankedBits& kept, NewPointIds new_id) {
  using Index = std::remove_cvref_t<decltype(*cells.connectivity)>;
  Array<Index> connectivity(kept.count() * size);
  Index* out = write(connectivity);
  for_each_set_bit("compact cells", kept, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    for (const auto [bit, rank] : bits) {
      const Id cell = word * word_bits + bit;
      const Index* points = cells.points(cell);
      const Id corners = cells.size(cell);
      for (Id corner = 0; corner < corners; ++corner) {
        out[rank * corners + corner] = static_cast<Index>(new_id(points[corner]));
      }
    }
  });
  return connectivity;
}

/// Lists of different lengths, end to end.
template <class Index>
struct Lists {
  Array<Index> offsets;
  Array<Index> entries;
};

/// The lists that `chosen` names. `entry(position)` gives what stands for an old list's entry.
template <class Index, class Entry>
Lists<Index> gather_lists(const Array<Index>& offsets, const Array<Id>& chosen, Entry entry) {
  const Index* old_first = read(offsets);
  const Id* old_ids = read(chosen);
  const Offsets sizes = count_and_scan("size lists", chosen.size(), [=] SLUICE_WORKLET(Id i) {
    return old_first[old_ids[i] + 1] - old_first[old_ids[i]];
  });
  Lists<Index> lists{Array<Index>(chosen.size() + 1), Array<Index>(sizes.total)};
  const Offsets::View first = read(sizes);
  Index* new_first = write(lists.offsets);
  Index* entries = write(lists.entries);
  const Id count = chosen.size();
  for_each("gather lists", count + 1, [=] SLUICE_WORKLET(Id i) {
    Id target = first[i];
    new_first[i] = static_cast<Index>(target);
    if (i == count) return;
    const Id end = old_first[old_ids[i] + 1];
    for (Id position = old_first[old_ids[i]]; position < end; ++position) {
      entries[target++] = static_cast<Index>(entry(position));
    }
  });
  return lists;
}

template <class Index>
struct RenumberedEntry {
  const Index* points;
  NewPointIds new_id;

  SLUICE_FUNCTION Id operator()(Id position) const { return new_id(points[position]); }
};

struct OwnPosition {
  SLUICE_FUNCTION Id operator()(Id position) const { return position; }
};

PolyhedronFaces gather_faces(const PolyhedronFaces& faces, const Array<Id>& cells,
                             NewPointIds new_id) {
  const Lists<Id> of_cells = gather_lists(faces.first_face, cells, OwnPosition{});
  if (of_cells.entries.empty()) return {};
  const Lists<Id> of_faces = gather_lists(faces.first_point, of_cells.entries,
                                          RenumberedEntry<Id>{read(faces.point_ids), new_id});
  return {of_cells.offsets, of_faces.offsets, of_faces.entries};
}

template <class Index>
Cells compact_mixed(const Cells& cells, const RankedBits& kept, NewPointIds new_id) {
  const Array<Id> chosen = list_set_bits(kept);
  const Lists<Index> lists =
      gather_lists(cells.offsets.as<Index>(), chosen,
                   RenumberedEntry<Index>{read(cells.connectivity.as<Index>()), new_id});
  return Cells::mixed(compact(cells.types, 1, {kept}).as<std::uint8_t>(), lists.offsets,
                      lists.entries);
}

}  // namespace

BitField cells_with(Marked wanted, const Cells& cells, const BitField& marked_points,
                    const BitField& candidates) {
  if (candidates.empty()) return test_runs(wanted, cells, marked_points, nullptr);
  const Array<Id> runs = list_set_bits(rank_bits(candidates));
  BitField bits = filled<Word>(words_for(cells.count), 0);
  scatter(test_runs(wanted, cells, marked_points, &runs), runs, bits);
  return bits;
}

MarkedCells marked_cells(const Cells& cells, const BitField& marked_points) {
  return with_view(cells,
                   [&](auto view) { return test_both(view, cells.count, read(marked_points)); });
}

Array<Id> list_cells_with(Marked wanted, const Cells& cells, const BitField& marked_points,
                          const BitField& candidates) {
  if (candidates.empty()) return list_set_bits(rank_bits(cells_with(wanted, cells, marked_points)));
  const Array<Id> runs = list_set_bits(rank_bits(candidates));
  Array<Id> list = list_set_bits(rank_bits(test_runs(wanted, cells, marked_points, &runs)));
  const Id* listed = read(runs);
  Id* ids = write(list);
  for_each("name cells", list.size(),
           [=] SLUICE_WORKLET(Id i) { ids[i] = listed[ids[i] >> 6] * word_bits + (ids[i] & 63); });
  return list;
}

RankedBits used_points(const Cells& cells, Id point_count) {
  if (cells.connectivity.size() < point_count / 8)
    return few_points(cells.connectivity, point_count);
  Array<std::uint8_t> marks = filled<std::uint8_t>(point_count, 0);
  with_index_type(cells.index_type(), [&]<class Index>() {
    mark_points(cells.connectivity.as<Index>(), write(marks));
  });
  return ranked_marks(marks);
}

RankedBits used_points(const Cells& cells, Id point_count, const RankedBits& kept) {
  Array<std::uint8_t> marks = filled<std::uint8_t>(point_count, 0);
  with_view(cells, [&](auto view) { mark_points(view, kept, write(marks)); });
  return ranked_marks(marks);
}

Cells compact(const Cells& cells, const RankedBits& kept, const RankedBits* used) {
  if (kept.count() == cells.count && used == nullptr) return cells;
  const NewPointIds new_id{used != nullptr ? read(*used) : RankedBits::View{}};
  Cells result = cells;
  if (cells.is_uniform()) {
    result.count = kept.count();
    result.connectivity = with_view(
        cells, [&](auto view) { return compact_uniform(view, cells.uniform_size, kept, new_id); });
  } else {
    result = with_index_type(cells.index_type(), [&]<class Index>() {
      return compact_mixed<Index>(cells, kept, new_id);
    });
  }
  if (!cells.faces.empty()) result.faces = gather_faces(cells.faces, list_set_bits(kept), new_id);
  return result;
}

AnyArray ids_as(ValueType type, const AnyArray& ids) {
  if (ids.type() == type) return ids;
  if (type == ValueType::int64) return copy(converted<Id>(ids.as<std::int32_t>()));
  return copy(converted<std::int32_t>(ids.as<Id>()));
}

Cells renumbered(const Cells& cells, const AnyArray& old_to_new) {
  const auto renumber = [&](const AnyArray& ids) {
    return ids_as(ids.type(), gather_tuples(old_to_new, 1, ids));
  };
  Cells result = cells;
  result.connectivity = renumber(cells.connectivity);
  if (!cells.faces.empty()) result.faces.point_ids = renumber(cells.faces.point_ids).as<Id>();
  return result;
}

Dataset extract_cells(const Dataset& mesh, const RankedBits& kept) {
  return extract_cells(mesh, kept,
                       used_points(std::get<Mesh>(mesh.geometry).cells, mesh.point_count(), kept));
}

Dataset extract_cells(const Dataset& mesh, const RankedBits& kept, const RankedBits& points) {
  const auto& [positions, cells, is_surface] = std::get<Mesh>(mesh.geometry);
  const Selection used{points};
  const bool keeps_ids = used.count() == mesh.point_count();
  return {Mesh{compact(positions, 3, used), compact(cells, kept, keeps_ids ? nullptr : &used.bits),
               is_surface},
          compact(mesh.point_fields, used), compact(mesh.cell_fields, {kept}), mesh.global_fields};
}

Cells vertex_cells(Id point_count) {
  return with_index_type(index_type_for(point_count), [&]<class Index>() {
    return Cells::uniform(CellType::vertex, 1, copy(counting<Index>(point_count)));
  });
}

}  // namespace sluice::SLUICE_DEVICE
