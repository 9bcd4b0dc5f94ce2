#include <sluice/data/worklets/for_each_output.hpp>
#include <sluice/data/worklets/for_each_tuple.hpp>
#include <sluice/filters/common/cell_reader.hpp>
#include <sluice/filters/common/edges.hpp>
#include <sluice/filters/common/selection.hpp>
#include <sluice/filters/common/sorted_order.hpp>
#include <sluice/filters/common/weld.hpp>
#include <sluice/filters/measure/survey.hpp>

#include <cstring>

namespace sluice::SLUICE_DEVICE {
namespace {

/// A value of any type as bits that are ordered as it is. -0 is 0, and all NaNs are one.
struct OrderedBits {
  const void* values;
  ValueType type;

  template <class T>
  SLUICE_FUNCTION Word as(Id index) const {
    constexpr Word sign = Word{1} << 63;
    const T value = static_cast<const T*>(values)[index];
    if constexpr (std::is_floating_point_v<T>) {
      const double number = value + 0.0;
      Word bits = 0;
      std::memcpy(&bits, &number, sizeof bits);
      return std::isnan(number) ? ~Word{0} : number < 0 ? ~bits : bits | sign;
    } else {
      return static_cast<Word>(value) ^ (std::is_signed_v<T> ? sign : 0);
    }
  }

  SLUICE_FUNCTION Word operator[](Id index) const {
    return with_value_type(type, [&]<class T>() { return as<T>(index); });
  }
};

/// Where each run of equal values begins.
Array<Id> run_starts(const AnyArray& values) {
  const OrderedBits keys{read(values.bytes()), values.type()};
  return list_set_bits(rank_bits(pack_bits("find runs", values.size(), [=] SLUICE_WORKLET(Id i) {
    return i == 0 || keys[i] != keys[i - 1];
  })));
}

/// Each cell's row, or -1 if it is hidden. Empty if that would be 0 throughout.
Array<Id> groups_of(const Rows& rows, const BitField& hidden, Id cell_count) {
  if (rows.count() == 1 && hidden.empty()) return {};
  Array<Id> groups(cell_count);
  const Id count = rows.count();
  const Id* first = read(rows.first);
  const Id* cells = read(rows.cells);
  const Word* is_hidden = read(hidden);
  Id* out = write(groups);
  for_each("row of each cell", cell_count, [=] SLUICE_WORKLET(Id place) {
    const Id cell = cells ? cells[place] : place;
    out[cell] = is_hidden && test_bit(is_hidden, cell)
                    ? -1
                    : partition_point(count, [&](Id row) { return first[row + 1] <= place; });
  });
  return groups;
}

Array<std::int32_t> open_sides_of_plane(const Extent& extent, const Array<Id>& groups) {
  const MdIndex<3> size = Lattice(extent).of_cells().size();
  Array<std::int32_t> counts(extent.cell_count());
  const Id* group = read(groups);
  std::int32_t* out = write(counts);
  for_each_3d("open sides", size, [=] SLUICE_WORKLET(Id i, Id j, Id, Id cell) {
    const auto is_open = [&](bool is_last, Id step) {
      return int{is_last || (group && group[cell + step] != group[cell])};
    };
    out[cell] = is_open(i == 0, -1) + is_open(i + 1 == size[0], 1) + is_open(j == 0, -size[0]) +
                is_open(j + 1 == size[1], size[0]);
  });
  return counts;
}

template <class Index>
Array<std::int32_t> open_sides_of_mesh(const Mesh& mesh, const Array<Id>& groups) {
  const Edges<Index> edges = find_edges<Index>(mesh, groups);
  Array<std::int32_t> counts(mesh.cells.count);
  const auto view = read(edges);
  std::int32_t* out = write(counts);
  for_each("open sides", counts.size(), [=] SLUICE_WORKLET(Id cell) {
    std::int32_t count = 0;
    for (Id side = view.first_side[cell], end = view.first_side[cell + 1]; side < end; ++side)
      count += view.mate(side) == Edges<Index>::open ? 1 : 0;
    out[cell] = count;
  });
  return counts;
}

/// Solvers list a face that two cells share the same way round in both.
BitField turned_faces(const Mesh& mesh) {
  const PolyhedronFaces& faces = mesh.cells.faces;
  const Id count = faces.first_point.size() - 1;
  Array<Id> cell_of_face(count);
  const Id* first = read(faces.first_face);
  Id* out = write(cell_of_face);
  for_each("cell of each face", mesh.cells.count, [=] SLUICE_WORKLET(Id cell) {
    for (Id face = first[cell]; face < first[cell + 1]; ++face) out[face] = cell;
  });
  const auto types = filled(count, static_cast<std::uint8_t>(CellType::polygon));
  const Mesh polygons{mesh.points, Cells::mixed(types, faces.first_point, faces.point_ids)};
  return with_index_type(edge_index_type(polygons), [&]<class Index>() {
    return turned_in(orient_shells(find_edges<Index>(polygons, cell_of_face)));
  });
}

using LayoutKey = std::array<int, 5>;

struct CurvedLayout {
  CellReader cells;
  FieldView degrees;
  bool has_degrees;

  SLUICE_FUNCTION LayoutKey operator()(Id id) const {
    const Cell cell = cells[id];
    if (!is_curved(cell.type())) return {};
    LayoutKey key{static_cast<int>(cell.type()), static_cast<int>(cell.size())};
    for (int axis = 0; axis < 3 && has_degrees && cell.type() >= CellType::lagrange_curve; ++axis) {
      const double degree = degrees[id][axis];
      key[2 + axis] = degree >= 1 && degree <= key[1] ? static_cast<int>(degree) : 0;
    }
    return key;
  }
};

void find_rules(const Dataset& mesh, measuring::IrregularCells& irregular) {
  const Cells& cells = std::get<Mesh>(mesh.geometry).cells;
  const Field* degrees = find_field(mesh.cell_fields, Role::higher_order_degrees);
  const bool has_degrees = degrees != nullptr && degrees->components == 3;
  std::vector<CellLayout> layouts{{cells.uniform_type, cells.uniform_size}};
  if (has_degrees || !cells.is_uniform()) {
    const CurvedLayout layout_of{CellReader(mesh.geometry, this_device()),
                                 read_tuples(has_degrees ? *degrees : Field{}), has_degrees};
    const Welded<Id> welded = weld<Id>(cells.count, layout_of, GroupName::rank);
    Array<LayoutKey> distinct(welded.lowest.count());
    LayoutKey* out = write(distinct);
    for_each_set_bit("list layouts", welded.lowest, [=] SLUICE_WORKLET(Id word, SetBits bits) {
      for (const auto [bit, rank] : bits) out[rank] = layout_of(word * word_bits + bit);
    });
    layouts.clear();
    for (const LayoutKey& key : distinct.host())
      layouts.push_back({static_cast<CellType>(key[0]), key[1], {key[2], key[3], key[4]}});
    irregular.rule_of_cell = welded.groups;
  }
  irregular.quadrature = QuadratureTable(layouts);
}

}  // namespace

// Neighbouring cells mostly have the same value, so runs are sorted rather than cells.
Rows find_rows(const std::optional<Field>& by, Id cell_count) {
  if (!by) return {Array<Id>::copy_of({0, cell_count})};
  const Array<Id> starts = run_starts(by->values);
  const Id runs = starts.size();
  const OrderedBits key_of{read(by->values.bytes()), by->values.type()};
  const Id* start = read(starts);
  Array<Word> keys(runs);
  Word* key = write(keys);
  for_each("keys of runs", runs, [=] SLUICE_WORKLET(Id run) { key[run] = key_of[start[run]]; });

  const Array<Id> order = sorted_order(keys);
  const Id* old_run = read(order);
  const Offsets places = count_and_scan("lengths of runs", runs, [=] SLUICE_WORKLET(Id run) {
    const Id old = old_run[run];
    return (old + 1 < runs ? start[old + 1] : cell_count) - start[old];
  });
  const Array<Id> first_runs = run_starts(keys);
  const Id count = first_runs.size();

  Rows rows{Array<Id>(count + 1), Array<Id>(cell_count)};
  Id* cells = write(rows.cells);
  for_each_output("sort cells", places, [=] SLUICE_WORKLET(Id run, Id nth, Id place) {
    cells[place] = start[old_run[run]] + nth;
  });
  const Offsets::View place_of = read(places);
  const Id* first_run = read(first_runs);
  Id* first = write(rows.first);
  for_each("begin rows", count + 1, [=] SLUICE_WORKLET(Id row) {
    first[row] = row < count ? place_of[first_run[row]] : cell_count;
  });
  rows.keys = gather_tuples(by->values, 1, gather(starts, permuted(order, first_runs)));
  return rows;
}

Array<std::int32_t> count_open_sides(const Dataset& dataset, const Rows& rows,
                                     const BitField& hidden) {
  const Array<Id> groups = groups_of(rows, hidden, dataset.cell_count());
  if (const Extent* extent = extent_of(dataset.geometry))
    return open_sides_of_plane(*extent, groups);
  const Mesh& mesh = std::get<Mesh>(dataset.geometry);
  return with_index_type(edge_index_type(mesh),
                         [&]<class Index>() { return open_sides_of_mesh<Index>(mesh, groups); });
}

measuring::IrregularCells prepare_irregular_cells(const Dataset& mesh, bool has_curved) {
  const Mesh& geometry = std::get<Mesh>(mesh.geometry);
  measuring::IrregularCells irregular{.faces = geometry.cells.faces};
  if (!irregular.faces.empty()) irregular.turned_faces = turned_faces(geometry);
  if (has_curved) find_rules(mesh, irregular);
  return irregular;
}

}  // namespace sluice::SLUICE_DEVICE
