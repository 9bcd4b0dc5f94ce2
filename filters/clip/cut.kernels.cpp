// Each cell looks up its case, the crossed edges are welded, and the pieces are written.

#include <sluice/algorithms/for_each_portion.hpp>
#include <sluice/filters/clip/clip_table.hpp>
#include <sluice/filters/clip/cut.hpp>
#include <sluice/filters/clip/cut_polyhedra.hpp>
#include <sluice/filters/common/add_piece.hpp>
#include <sluice/filters/common/interpolate.hpp>
#include <sluice/filters/common/make_cells.hpp>
#include <sluice/filters/common/orientation.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/common/weld.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

struct Cases {
  Array<std::uint16_t> codes;
  ClipTable table;
};

Cases find_cases(const Mesh& mesh, const StateCodes& state_codes, const Heights& heights,
                 KeptSide kept) {
  const AnyCellsView cells(mesh.cells, this_device());
  const PointReader points(mesh.points, this_device());
  Array<std::uint16_t> code_array(mesh.cells.count);
  Array<int> occurrences = filled<int>(state_codes.count(), 0);
  std::uint16_t* codes = write(code_array);
  int* occurs = write(occurrences);
  for_each({"find cases", 1024}, mesh.cells.count, [=] SLUICE_WORKLET(Id cell) {
    const CellType type = cells.type(cell);
    const IdReader ids = cells.points(cell);
    const bool is_mirrored = type == CellType::voxel &&
                             is_inside_out(CellType::voxel, [&](int i) { return points[ids[i]]; });
    const int first = state_codes.first(type, is_mirrored);
    int digits = 0;
    for (Id corner = first == 0 ? 0 : cells.size(cell); corner-- > 0;) {
      const double height = heights[ids[corner]];
      digits = 3 * digits + (height >= 0 ? 1 : 0) + (height == 0 ? 1 : 0);
    }
    codes[cell] = static_cast<std::uint16_t>(first + digits);
    // A GPU's threads would queue to load these few flags atomically, and a stale 0 does no harm.
    int& flag = occurs[first + digits];
    if ((is_gpu ? flag : atomic_load(flag)) == 0) atomic_store(flag, 1);
  });
  return {code_array, clip_table(state_codes, occurrences.host(), kept)};
}

/// A mesh's cells with their cases.
struct CaseView {
  AnyCellsView cells;
  const std::uint16_t* codes;
  ClipTable::View table;

  SLUICE_FUNCTION int case_of(Id cell) const { return table.case_of_code[codes[cell]]; }
  SLUICE_FUNCTION const SubdivisionTable::Entry& entry(Id cell) const {
    return table.pieces.entries[case_of(cell)];
  }
  SLUICE_FUNCTION int crossing_count(Id cell) const {
    return table.first_crossing[case_of(cell) + 1] - table.first_crossing[case_of(cell)];
  }
  SLUICE_FUNCTION const CrossedEdge* crossings(Id cell) const {
    return table.crossings + table.first_crossing[case_of(cell)];
  }
};

/// The ids of a crossed edge's ends, the lower first.
template <class Index>
using Crossing = std::array<Index, 2>;

template <class Index>
struct CrossingAt {
  const Crossing<Index>* crossings;

  SLUICE_FUNCTION Crossing<Index> operator()(Id i) const { return crossings[i]; }
};

struct EdgePoints {
  /// Which point each crossing is.
  AnyArray numbers;
  Stencils stencils;
};

/// Of the cells' crossings and then those in `more`, which has two ids for each. Index holds any
/// id, and the number of crossings.
template <class Index>
EdgePoints weld_crossings(const CaseView& mesh, const Offsets& counts, const AnyArray& more,
                          const Heights& heights) {
  Array<Index> ends(2 * counts.total + more.size());
  copy_into(ids_as(value_type_of<Index>, more).template as<Index>(), ends, 2 * counts.total);
  Crossing<Index>* keys = write(Array<Crossing<Index>>(ends.buffer()));
  const Offsets::View first = read(counts);
  for_each({"list crossings", 1024}, counts.items, [=] SLUICE_WORKLET(Id cell) {
    const IdReader ids = mesh.cells.points(cell);
    const CrossedEdge* edges = mesh.crossings(cell);
    Crossing<Index>* own = keys + first[cell];
    for (int i = 0, count = mesh.crossing_count(cell); i < count; ++i) {
      const auto high = static_cast<Index>(ids[edges[i].high]);
      const auto low = static_cast<Index>(ids[edges[i].low]);
      own[i] = {std::min(high, low), std::max(high, low)};
    }
  });
  const Welded<Index> welded =
      weld<Index>(ends.size() / 2, CrossingAt<Index>{keys}, GroupName::rank);

  Stencils stencils{Array<Stencils::Term>(2 * welded.lowest.count())};
  Stencils::Term* terms = write(stencils.terms);
  for_each_set_bit({"weigh edges", 2048}, welded.lowest, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    for (const auto [bit, rank] : bits) {
      const Crossing<Index> key = keys[word * word_bits + bit];
      const double along = heights.crossing(key[0], key[1]);
      terms[2 * rank] = {key[0], 1 - along};
      terms[2 * rank + 1] = {key[1], along};
    }
  });
  return {welded.groups, stencils};
}

/// A centre is a mean of corners and crossings, and so a weighted sum of the corners.
Stencils centre_stencils(const CaseView& mesh, const Offsets& counts, const Heights& heights) {
  constexpr int width = ClipCase::first_crossing;
  Stencils stencils{Array<Stencils::Term>(width * counts.total), width};
  const Offsets::View first = read(counts);
  Stencils::Term* all_terms = write(stencils.terms);
  const auto centres_of = [=] SLUICE_WORKLET(Id cell) {
    return first_bits(mesh.entry(cell).added_count);
  };
  const auto weigh = [=] SLUICE_WORKLET(Id cell, Word portion) {
    const IdReader ids = mesh.cells.points(cell);
    for (const auto centre : SetBits(portion & first_bits(mesh.entry(cell).added_count), 0)) {
      const auto& mean = mesh.table.pieces.added[mesh.entry(cell).first_added + centre.bit];
      std::array<double, width> weights{};
      for (int i = 0; i < SubdivisionTable::AddedNode::most_terms && mean.weights[i] != 0; ++i) {
        const auto node = static_cast<std::uint8_t>(mean.nodes[i]);
        const CrossedEdge edge =
            node < width ? CrossedEdge{node, node} : mesh.crossings(cell)[node - width];
        const double along = node < width ? 0 : heights.crossing(ids[edge.high], ids[edge.low]);
        for (int corner = 0; corner < width; ++corner) {
          weights[corner] += mean.weights[i] * (corner == edge.high  ? 1 - along
                                                : corner == edge.low ? along
                                                                     : 0);
        }
      }
      Stencils::Term* terms = all_terms + width * (first[cell] + centre.bit);
      for (int i = 0; i < width; ++i)
        terms[i] = {ids[i < mesh.cells.size(cell) ? i : 0], weights[i]};
    }
  };
  for_each_portion({"weigh centres", 1024}, counts.total > 0 ? counts.items : 0, centres_of, weigh);
  return stencils;
}

/// The ids of the nodes of the cells' pieces.
struct NodeIds {
  Offsets::View first_crossing;
  Offsets::View first_centre;
  IdReader numbers;
  Id first_edge_point;
  Id first_centre_point;

  SLUICE_FUNCTION Id operator()(Id cell, const IdReader& corners, int node) const {
    if (node < ClipCase::first_crossing) return corners[node];
    if (node >= ClipCase::first_centre)
      return first_centre_point + first_centre[cell] + node - ClipCase::first_centre;
    return first_edge_point + numbers[first_crossing[cell] + node - ClipCase::first_crossing];
  }
};

/// As make_cells, but a GPU can give each piece a thread, because the table says where it goes.
MadeCells write_pieces(const CaseView& mesh, Id count, const NodeIds& id_of, Id point_count,
                       Sources sources) {
  const Offsets pieces = count_and_scan(
      "count pieces", count, [=] SLUICE_WORKLET(Id cell) { return mesh.entry(cell).piece_count; });
  const Offsets nodes = count_and_scan(
      "count nodes", count, [=] SLUICE_WORKLET(Id cell) { return mesh.entry(cell).node_count; });
  if (pieces.total == 0) return {};
  CellRoom room(pieces, nodes, point_count, sources);
  const CellRoom::View places = write(room);
  const auto pieces_of = [=] SLUICE_WORKLET(Id cell) {
    return first_bits(mesh.entry(cell).piece_count);
  };
  for_each_portion(
      {"write pieces", 512}, count, pieces_of, [=] SLUICE_WORKLET(Id cell, Word portion) {
        const SubdivisionTable::Entry entry = mesh.entry(cell);
        const IdReader corners = mesh.cells.points(cell);
        for (const auto piece : SetBits(portion & first_bits(entry.piece_count), 0)) {
          auto out = places.at(cell, piece.bit,
                               mesh.table.pieces.pieces[entry.first_piece + piece.bit].offset);
          add_piece(mesh.table.pieces, entry, piece.bit, cell, false, out,
                    [&](int node) { return id_of(cell, corners, node); });
        }
      });
  return room.finish();
}

void add_points(Dataset& mesh, const Stencils& on_edges, const Stencils& centres,
                const std::string& chosen) {
  AnyArray& points = std::get<Mesh>(mesh.geometry).points;
  points = concatenate(
      std::array{points, interpolate(points, 3, on_edges), interpolate(points, 3, centres)});
  const Fields at_edges = interpolate(mesh.point_fields, on_edges, chosen);
  const Fields at_centres = interpolate(mesh.point_fields, centres, chosen);
  for (std::size_t i = 0; i < at_edges.size(); ++i) {
    AnyArray& values = mesh.point_fields[i].values;
    values = concatenate(std::array{values, at_edges[i].values, at_centres[i].values});
  }
}

/// A table would cut a face in two, where the polyhedron on its other side leaves it whole.
bool needs_polyhedra(const CellTypeSet& types) {
  return types[static_cast<int>(CellType::polyhedron)] ||
         types[static_cast<int>(CellType::pentagonal_prism)] ||
         types[static_cast<int>(CellType::hexagonal_prism)];
}

}  // namespace

Dataset cut(const Dataset& input, const AnyArray& scalars, Number level, KeptSide kept,
            const std::string& chosen) {
  const Mesh& mesh = std::get<Mesh>(input.geometry);
  if (mesh.cells.count == 0) return input;
  const Heights heights(scalars, level, this_device());
  const CellTypeSet types = cell_types_of(mesh.cells);
  std::optional<CutPolyhedra> polyhedra;
  if (needs_polyhedra(types)) polyhedra.emplace(mesh, heights, kept);
  const Cases cases = find_cases(mesh, StateCodes(types, polyhedra ? 2 : 3), heights, kept);
  const CaseView view{{mesh.cells, this_device()}, read(cases.codes), read(cases.table)};
  const Offsets crossings =
      count_and_scan("count crossings", mesh.cells.count,
                     [=] SLUICE_WORKLET(Id cell) { return view.crossing_count(cell); });
  const Offsets centres =
      count_and_scan("count centres", mesh.cells.count,
                     [=] SLUICE_WORKLET(Id cell) { return view.entry(cell).added_count; });

  const AnyArray more = polyhedra ? polyhedra->crossings() : Array<Id>();
  const Id first_new = input.point_count();
  const EdgePoints on_edges = with_index_type(
      index_type_for(std::max(first_new, crossings.total + more.size())),
      [&]<class Index>() { return weld_crossings<Index>(view, crossings, more, heights); });
  Dataset result = input;
  add_points(result, on_edges.stencils, centre_stencils(view, centres, heights), chosen);

  const NodeIds node_ids{read(crossings),
                         read(centres),
                         {on_edges.numbers, this_device()},
                         first_new,
                         first_new + on_edges.stencils.count()};
  MadeCells made =
      write_pieces(view, mesh.cells.count, node_ids, result.point_count(), sources_for(input));
  if (polyhedra) {
    const MadeCells solids =
        polyhedra->cells(node_ids.numbers.from(crossings.total), first_new, result.point_count());
    made = {concatenate(made.cells, solids.cells, result.point_count()),
            concatenate(std::array<AnyArray, 2>{made.sources, solids.sources}).as<Id>()};
  }
  std::get<Mesh>(result.geometry).cells = made.cells;
  result.cell_fields = gather_tuples(input.cell_fields, made.sources);
  return result;
}

}  // namespace sluice::SLUICE_DEVICE
