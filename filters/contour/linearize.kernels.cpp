#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/filters/common/ear_clipping.hpp>
#include <sluice/filters/common/interpolate.hpp>
#include <sluice/filters/common/subdivision_table.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/common/visibility.hpp>
#include <sluice/filters/common/weld.hpp>
#include <sluice/filters/contour/heights.hpp>
#include <sluice/filters/contour/linearize.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

SLUICE_FUNCTION bool lacks_centres(CellType type) {
  return type == CellType::quadratic_quad || type == CellType::quadratic_hexahedron ||
         type == CellType::quadratic_wedge || type == CellType::quadratic_pyramid ||
         type == CellType::biquadratic_quadratic_hexahedron;
}

template <class Index>
BitField cells_in_reach(const Cells& mesh_cells, const AnyArray& scalars,
                        std::span<const Number> levels) {
  const auto cells = mesh_cells.read<Index>(this_device());
  const auto [lowest, highest] = std::ranges::minmax(levels);
  const Heights heights(scalars, lowest, this_device());
  // A little more than the highest level's own height, for rounding.
  const double top = static_cast<double>(rounded_level(highest, scalars.type()) / 2 -
                                         rounded_level(lowest, scalars.type()) / 2) *
                     (1 + 0x1p-40);
  return pack_bits({"cells in reach", 512}, mesh_cells.count, [=] SLUICE_WORKLET(Id cell) {
    const Index* ids = cells.points(cell);
    double min = HUGE_VAL;
    double max = -HUGE_VAL;
    bool is_finite = true;
    for (Id node = 0, size = cells.size(cell); node < size; ++node) {
      const double height = heights[ids[node]];
      min = height < min ? height : min;
      max = height > max ? height : max;
      is_finite &= std::abs(height) < HUGE_VAL;
    }
    // An added centre has negative weights, of 2 in all, so it can lie outside the nodes' range.
    const double overshoot = lacks_centres(cells.type(cell)) ? 2 * (max - min) : 0;
    return is_finite && min - overshoot <= top && max + overshoot >= 0;
  });
}

AnyArray as_doubles(const AnyArray& values) {
  const Heights halves(values, 0, this_device());
  Array<double> result(values.size());
  double* out = write(result);
  for_each("to double", values.size(), [=] SLUICE_WORKLET(Id i) { out[i] = 2 * halves[i]; });
  return result;
}

/// The diagonal along which the field changes least, which gives the smoothest contour.
SLUICE_FUNCTION int flattest_diagonal(const Id* ids, const Heights& heights) {
  constexpr auto diagonals = tetrahedron_diagonals;
  int best = 0;
  double least = HUGE_VAL;
  for (int diagonal = 0; diagonal < 3; ++diagonal) {
    const double change =
        std::abs(heights[ids[diagonals[diagonal][0]]] - heights[ids[diagonals[diagonal][1]]]);
    if (change <= least) best = diagonal;
    least = change <= least ? change : least;
  }
  return best;
}

using LayoutKey = std::array<int, 6>;

struct LayoutOfCell {
  CellsView<Id> cells;
  const double* degrees;
  Heights heights;

  SLUICE_FUNCTION LayoutKey operator()(Id cell) const {
    const CellType type = cells.type(cell);
    LayoutKey key{static_cast<int>(type), static_cast<int>(cells.size(cell))};
    for (int axis = 0; axis < 3 && degrees != nullptr && type >= CellType::lagrange_curve; ++axis) {
      const double degree = degrees[3 * cell + axis];
      key[2 + axis] = degree >= 1 && degree <= key[1] ? static_cast<int>(degree) : 0;
    }
    if (type == CellType::quadratic_tetrahedron)
      key[5] = flattest_diagonal(cells.points(cell), heights);
    return key;
  }
};

/// A mesh has few layouts. The host divides each once, and the cells look theirs up.
struct Layouts {
  Array<Id> of_cell;
  SubdivisionTable table;
};

Layouts find_layouts(const ScalarMesh& mesh, const CellsView<Id>& cells) {
  const Field* degree_field = find_field(mesh.dataset.cell_fields, Role::higher_order_degrees);
  const AnyArray degrees = degree_field != nullptr && degree_field->components == 3
                               ? as_doubles(degree_field->values)
                               : AnyArray();
  const LayoutOfCell layout_of{cells, read(degrees.as<double>()),
                               Heights(mesh.scalars, 0, this_device())};
  const Welded<Id> welded = weld<Id>(mesh.dataset.cell_count(), layout_of, GroupName::rank);

  Array<LayoutKey> distinct(welded.lowest.count());
  LayoutKey* out = write(distinct);
  for_each_set_bit("list layouts", welded.lowest, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    for (const auto [bit, rank] : bits) out[rank] = layout_of(word * word_bits + bit);
  });
  std::vector<CellLayout> layouts;
  for (const LayoutKey& key : distinct.host()) {
    layouts.push_back({static_cast<CellType>(key[0]), key[1], {key[2], key[3], key[4]}, key[5]});
  }
  return {welded.groups, SubdivisionTable(layouts)};
}

struct Divided {
  CellsView<Id> cells;
  const Id* layout_of_cell;
  SubdivisionTable::View table;

  SLUICE_FUNCTION const SubdivisionTable::Entry& entry(Id cell) const {
    return table.entries[layout_of_cell[cell]];
  }
};

struct AddedPoints {
  /// Where each cell's added nodes are in `numbers`.
  Offsets first;
  /// Which of the new points each is.
  Array<Id> numbers;
  Stencils stencils;
};

using FaceKey = std::array<Id, 4>;

struct FaceAt {
  const FaceKey* faces;

  SLUICE_FUNCTION FaceKey operator()(Id i) const { return faces[i]; }
};

SLUICE_FUNCTION FaceKey sorted(FaceKey key) {
  for (int end = 3; end > 0; --end) {
    for (int i = 0; i < end; ++i) {
      const Id larger = std::max(key[i], key[i + 1]);
      key[i] = std::min(key[i], key[i + 1]);
      key[i + 1] = larger;
    }
  }
  return key;
}

/// The two cells at a face share the point in its centre, or their contours would not join.
AddedPoints add_centres(const Divided& mesh, Id cell_count, int widest) {
  AddedPoints added{count_and_scan("count centres", cell_count, [=] SLUICE_WORKLET(Id cell) {
    return mesh.entry(cell).added_count;
  })};
  const Offsets::View first = read(added.first);
  Array<FaceKey> face_keys(added.first.total);
  FaceKey* faces = write(face_keys);
  for_each({"name faces", 512}, cell_count, [=] SLUICE_WORKLET(Id cell) {
    const Id* ids = mesh.cells.points(cell);
    for (int i = 0; i < mesh.entry(cell).added_count; ++i) {
      const auto& corners = mesh.table.added[mesh.entry(cell).first_added + i].corners;
      faces[first[cell] + i] =
          sorted({ids[corners[0]], ids[corners[1]], ids[corners[2]], ids[corners[3]]});
    }
  });
  const Welded<Id> welded = weld<Id>(face_keys.size(), FaceAt{faces}, GroupName::rank);
  added.numbers = welded.groups;
  added.stencils = {Array<Stencils::Term>(widest * welded.lowest.count()), widest};

  const RankedBits::View owned = read(welded.lowest);
  Stencils::Term* terms = write(added.stencils.terms);
  for_each({"weigh centres", 256}, cell_count, [=] SLUICE_WORKLET(Id cell) {
    const Id* ids = mesh.cells.points(cell);
    for (int i = 0; i < mesh.entry(cell).added_count; ++i) {
      if (!owned.test(first[cell] + i)) continue;
      const auto& node = mesh.table.added[mesh.entry(cell).first_added + i];
      Stencils::Term* own = terms + widest * owned.rank(first[cell] + i);
      for (int term = 0; term < widest; ++term)
        own[term] = {ids[node.nodes[term]], node.weights[term]};
    }
  });
  return added;
}

/// Writes the corners of a polygon's triangles. A quadratic polygon lists its corners first, and
/// then the nodes between them.
SLUICE_FUNCTION void clip_polygon(CellType type, const Id* ids, int size, const PointReader& points,
                                  int* scratch, Id* out) {
  const auto around = [&](int i) {
    return ids[type == CellType::polygon ? i : i / 2 + i % 2 * (size / 2)];
  };
  const auto position = [&](int i) { return points[around(i)]; };
  EarClipper(size, position, scratch).clip([&](int a, int b, int c) {
    *out++ = around(a);
    *out++ = around(b);
    *out++ = around(c);
  });
}

struct Pieces {
  Cells cells;
  Array<Id> parents;
};

Pieces write_pieces(const Divided& mesh, const Mesh& input, bool has_polygons,
                    const AddedPoints& added) {
  const Id count = input.cells.count;
  const Offsets pieces = count_and_scan(
      "count pieces", count, [=] SLUICE_WORKLET(Id cell) { return mesh.entry(cell).piece_count; });
  const Offsets nodes = count_and_scan(
      "count nodes", count, [=] SLUICE_WORKLET(Id cell) { return mesh.entry(cell).node_count; });
  Array<std::uint8_t> type_array(pieces.total);
  Array<Id> offset_array = filled<Id>(pieces.total + 1, nodes.total);
  Array<Id> connectivity(nodes.total);
  Array<Id> parent_array(pieces.total);
  Array<int> ear_space(has_polygons ? ear_scratch_per_corner * input.cells.connectivity.size() : 0);

  const Offsets::View first_piece = read(pieces);
  const Offsets::View first_node = read(nodes);
  const Offsets::View first_added = read(added.first);
  const Id* added_numbers = read(added.numbers);
  const Id point_count = input.points.size() / 3;
  const PointReader points(input.points, this_device());
  std::uint8_t* types = write(type_array);
  Id* offsets = write(offset_array);
  Id* out = write(connectivity);
  Id* parents = write(parent_array);
  int* ears = write(ear_space);
  for_each({"write pieces", 256}, count, [=] SLUICE_WORKLET(Id cell) {
    const SubdivisionTable::Entry& entry = mesh.entry(cell);
    for (int i = 0; i < entry.piece_count; ++i) {
      const SubdivisionTable::Piece& piece = mesh.table.pieces[entry.first_piece + i];
      types[first_piece[cell] + i] = static_cast<std::uint8_t>(piece.type);
      offsets[first_piece[cell] + i] = first_node[cell] + piece.offset;
      parents[first_piece[cell] + i] = cell;
    }
    const CellType type = mesh.cells.type(cell);
    const Id* ids = mesh.cells.points(cell);
    const auto size = static_cast<int>(mesh.cells.size(cell));
    Id* own = out + first_node[cell];
    if (size > 3 && (type == CellType::polygon || type == CellType::quadratic_polygon)) {
      return clip_polygon(type, ids, size, points,
                          ears + ear_scratch_per_corner * mesh.cells.first(cell), own);
    }
    for (int i = 0; i < entry.node_count; ++i) {
      const int node = mesh.table.nodes[entry.first_node + i];
      own[i] =
          node < size ? ids[node] : point_count + added_numbers[first_added[cell] + node - size];
    }
  });

  Pieces result{Cells::mixed(type_array, offset_array, connectivity), parent_array};
  if (!input.cells.faces.empty() && pieces.total > 0) {
    // Only polyhedra have faces, and each is one piece, so the faces stay as they are.
    const Array<Id> end = filled<Id>(1, count);
    const std::array<AnyArray, 2> bounds{parent_array, end};
    result.cells.faces = input.cells.faces;
    result.cells.faces.first_face =
        gather_tuples(input.cells.faces.first_face, 1, concatenate(bounds)).as<Id>();
  }
  return result;
}

/// The cells that matter, with 64-bit ids, so that what follows is compiled once.
ScalarMesh part_in_reach(const ScalarMesh& input, std::span<const Number> levels) {
  const Cells& cells = std::get<Mesh>(input.dataset.geometry).cells;
  const BitField in_reach = with_index_type(cells.index_type(), [&]<class Index>() {
    return cells_in_reach<Index>(cells, input.scalars, levels);
  });
  Dataset whole = input.dataset;
  whole.point_fields.push_back({.values = input.scalars});
  Dataset part = extract_cells(
      whole, rank_bits(combine_bits(in_reach, BitOperation::first_only, hidden_cells(whole))));
  const AnyArray scalars = part.point_fields.back().values;
  part.point_fields.pop_back();
  Cells& kept = std::get<Mesh>(part.geometry).cells;
  kept.connectivity = ids_as(ValueType::int64, kept.connectivity);
  kept.offsets = ids_as(ValueType::int64, kept.offsets);
  return {part, scalars};
}

AnyArray appended(const AnyArray& values, const AnyArray& more) {
  return concatenate(std::array{values, more});
}

}  // namespace

CellTypeSet cell_types_of(const Cells& cells) {
  CellTypeSet present;
  if (cells.is_uniform()) return present.set(static_cast<std::size_t>(cells.uniform_type));
  Array<std::uint8_t> seen_array = filled<std::uint8_t>(std::ssize(present), 0);
  std::uint8_t* seen = write(seen_array);
  const std::uint8_t* types = read(cells.types);
  for_each({"find cell types", 8 * Kernel::default_grain}, cells.count,
           [=] SLUICE_WORKLET(Id cell) {
             if (cell == 0 || types[cell] != types[cell - 1]) {
               if (atomic_load(seen[types[cell]]) == 0) atomic_store(seen[types[cell]], 1);
             }
           });
  const auto flags = seen_array.host();
  for (std::size_t number = 0; number < present.size(); ++number)
    present[number] = flags[number] != 0;
  return present;
}

ScalarMesh linearize(const ScalarMesh& input, std::span<const Number> levels,
                     const std::string& chosen) {
  ScalarMesh part = part_in_reach(input, levels);
  Mesh& mesh = std::get<Mesh>(part.dataset.geometry);
  if (mesh.cells.count == 0)
    return {{Mesh{mesh.points}, part.dataset.point_fields, part.dataset.cell_fields}, part.scalars};

  const auto cells = mesh.cells.read<Id>(this_device());
  const Layouts layouts = find_layouts(part, cells);
  const Divided divided{cells, read(layouts.of_cell), read(layouts.table)};
  const int widest = layouts.table.widest_stencil();
  const AddedPoints added =
      widest > 0 ? add_centres(divided, mesh.cells.count, widest) : AddedPoints{};
  const Pieces pieces = write_pieces(divided, mesh, layouts.table.has_polygons(), added);
  mesh.cells = pieces.cells;
  part.dataset.cell_fields = gather_tuples(part.dataset.cell_fields, pieces.parents);
  if (widest == 0) return part;

  if (!is_floating(part.scalars.type())) part.scalars = as_doubles(part.scalars);
  part.scalars = appended(part.scalars, interpolate(part.scalars, 1, added.stencils));
  mesh.points = appended(mesh.points, interpolate(mesh.points, 3, added.stencils));
  const Fields at_centres = interpolate(part.dataset.point_fields, added.stencils, chosen);
  for (std::size_t i = 0; i < at_centres.size(); ++i) {
    AnyArray& values = part.dataset.point_fields[i].values;
    values = appended(values, at_centres[i].values);
  }
  return part;
}

}  // namespace sluice::SLUICE_DEVICE
