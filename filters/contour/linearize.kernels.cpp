#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/filters/common/ear_clipping.hpp>
#include <sluice/filters/common/interpolate.hpp>
#include <sluice/filters/common/subdivision_table.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/common/visibility.hpp>
#include <sluice/filters/common/weld.hpp>
#include <sluice/filters/contour/heights.hpp>
#include <sluice/filters/contour/layouts.hpp>
#include <sluice/filters/contour/linearize.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

SLUICE_FUNCTION bool lacks_centres(CellType type) {
  return type == CellType::quadratic_quad || type == CellType::quadratic_hexahedron ||
         type == CellType::quadratic_wedge || type == CellType::quadratic_pyramid ||
         type == CellType::biquadratic_quadratic_hexahedron;
}

/// The heights over one of the levels, and the range of those that the levels span.
struct Reach {
  Heights heights;
  double bottom;
  double top;
};

Reach reach_of(const AnyArray& scalars, const Bounds& levels) {
  const Number base = std::isfinite(levels.low)    ? levels.low
                      : std::isfinite(levels.high) ? levels.high
                                                   : 0;
  const Number half_base = rounded_level(base, scalars.type()) / 2;
  constexpr double margin_for_rounding = 1 + 0x1p-40;
  const auto bottom =
      static_cast<double>(rounded_level(levels.low, scalars.type()) / 2 - half_base);
  const auto top = static_cast<double>(rounded_level(levels.high, scalars.type()) / 2 - half_base);
  return {Heights(scalars, base, this_device()), bottom * margin_for_rounding,
          top * margin_for_rounding};
}

template <class Index>
BitField cells_in_reach(const Cells& mesh_cells, const Reach& reach) {
  const auto cells = mesh_cells.read<Index>(this_device());
  return pack_bits({"cells in reach", 512}, mesh_cells.count, [=] SLUICE_WORKLET(Id cell) {
    const Index* ids = cells.points(cell);
    double min = HUGE_VAL;
    double max = -HUGE_VAL;
    bool is_finite = true;
    for (Id node = 0, size = cells.size(cell); node < size; ++node) {
      const double height = reach.heights[ids[node]];
      min = height < min ? height : min;
      max = height > max ? height : max;
      is_finite &= std::abs(height) < HUGE_VAL;
    }
    // An added centre has negative weights, of 2 in all, so it can lie outside the nodes' range.
    const double overshoot = lacks_centres(cells.type(cell)) ? 2 * (max - min) : 0;
    return is_finite && min - overshoot <= reach.top && max + overshoot >= reach.bottom;
  });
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
ScalarMesh part_in_reach(const ScalarMesh& input, const Bounds& levels) {
  const Cells& cells = std::get<Mesh>(input.dataset.geometry).cells;
  const BitField in_reach = with_index_type(cells.index_type(), [&]<class Index>() {
    return cells_in_reach<Index>(cells, reach_of(input.scalars, levels));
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

ScalarMesh linearize(const ScalarMesh& input, const Bounds& levels, const std::string& chosen) {
  ScalarMesh part = part_in_reach(input, levels);
  Mesh& mesh = std::get<Mesh>(part.dataset.geometry);
  if (mesh.cells.count == 0)
    return {{Mesh{mesh.points}, part.dataset.point_fields, part.dataset.cell_fields}, part.scalars};

  const auto cells = mesh.cells.read<Id>(this_device());
  const Layouts layouts = find_layouts(part.dataset, {}, part.scalars);
  const SubdivisionTable table(layouts.distinct);
  const Divided divided{cells, read(layouts.of_cell), read(table)};
  const int widest = table.widest_stencil();
  const AddedPoints added =
      widest > 0 ? add_centres(divided, mesh.cells.count, widest) : AddedPoints{};
  const Pieces pieces = write_pieces(divided, mesh, table.has_polygons(), added);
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
