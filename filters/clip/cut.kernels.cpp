// Each cell looks up its case, the crossed edges are welded, and the pieces are written.

#include <sluice/filters/clip/clip_table.hpp>
#include <sluice/filters/clip/cut.hpp>
#include <sluice/filters/clip/cut_polyhedra.hpp>
#include <sluice/filters/common/add_pieces.hpp>
#include <sluice/filters/common/interpolate.hpp>
#include <sluice/filters/common/make_cells.hpp>
#include <sluice/filters/common/orientation.hpp>
#include <sluice/filters/common/selection.hpp>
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
  Array<std::uint8_t> occurrences = filled<std::uint8_t>(state_codes.count(), 0);
  std::uint16_t* codes = write(code_array);
  std::uint8_t* occurs = write(occurrences);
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
    if (atomic_load(occurs[first + digits]) == 0) atomic_store(occurs[first + digits], 1);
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

Array<EdgeKey> list_crossings(const CaseView& mesh, const Offsets& counts) {
  Array<EdgeKey> keys(counts.total);
  const Offsets::View first = read(counts);
  EdgeKey* out = write(keys);
  for_each({"list crossings", 1024}, counts.items, [=] SLUICE_WORKLET(Id cell) {
    const IdReader ids = mesh.cells.points(cell);
    const CrossedEdge* edges = mesh.crossings(cell);
    EdgeKey* own = out + first[cell];
    for (int i = 0, count = mesh.crossing_count(cell); i < count; ++i) {
      const Id high = ids[edges[i].high];
      const Id low = ids[edges[i].low];
      own[i] = {std::min(high, low), std::max(high, low)};
    }
  });
  return keys;
}

Stencils edge_stencils(const Array<EdgeKey>& crossings, const RankedBits& distinct,
                       const Heights& heights) {
  Stencils stencils{Array<Stencils::Term>(2 * distinct.count())};
  const EdgeKey* keys = read(crossings);
  Stencils::Term* terms = write(stencils.terms);
  for_each_set_bit({"weigh edges", 2048}, distinct, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    for (const auto [bit, rank] : bits) {
      const EdgeKey key = keys[word * word_bits + bit];
      const double along = heights.crossing(key[0], key[1]);
      terms[2 * rank] = {key[0], 1 - along};
      terms[2 * rank + 1] = {key[1], along};
    }
  });
  return stencils;
}

/// A centre is a mean of corners and crossings, and so a weighted sum of the corners.
Stencils centre_stencils(const CaseView& mesh, const Offsets& counts, const Heights& heights) {
  constexpr int width = ClipCase::first_crossing;
  Stencils stencils{Array<Stencils::Term>(width * counts.total), width};
  const Offsets::View first = read(counts);
  Stencils::Term* all_terms = write(stencils.terms);
  for_each({"weigh centres", 1024}, counts.total > 0 ? counts.items : 0,
           [=] SLUICE_WORKLET(Id cell) {
             const SubdivisionTable::Entry& entry = mesh.entry(cell);
             const IdReader ids = mesh.cells.points(cell);
             for (int centre = 0; centre < entry.added_count; ++centre) {
               Stencils::Term* terms = all_terms + width * (first[cell] + centre);
               for (int i = 0; i < width; ++i)
                 terms[i] = {ids[i < mesh.cells.size(cell) ? i : 0], 0};
               const SubdivisionTable::AddedNode& mean =
                   mesh.table.pieces.added[entry.first_added + centre];
               for (int i = 0; i < SubdivisionTable::AddedNode::most_terms && mean.weights[i] != 0;
                    ++i) {
                 const int node = mean.nodes[i];
                 if (node < ClipCase::first_crossing) {
                   terms[node].weight += mean.weights[i];
                   continue;
                 }
                 const CrossedEdge edge = mesh.crossings(cell)[node - ClipCase::first_crossing];
                 const double along = heights.crossing(ids[edge.high], ids[edge.low]);
                 terms[edge.high].weight += mean.weights[i] * (1 - along);
                 terms[edge.low].weight += mean.weights[i] * along;
               }
             }
           });
  return stencils;
}

struct PieceMaker {
  CaseView mesh;
  Offsets::View first_crossing;
  Offsets::View first_centre;
  /// Which point on an edge each crossing is.
  const Id* numbers;
  Id first_edge_point;
  Id first_centre_point;

  template <class Out>
  SLUICE_FUNCTION void operator()(Id cell, Out& out) const {
    const SubdivisionTable::Entry entry = mesh.entry(cell);
    const IdReader ids = mesh.cells.points(cell);
    const Id crossings = first_crossing[cell] - ClipCase::first_crossing;
    const Id centres = first_centre_point + first_centre[cell] - ClipCase::first_centre;
    add_pieces(mesh.table.pieces, entry, cell, false, out, [&](int node) {
      if (node < ClipCase::first_crossing) return ids[node];
      return node < ClipCase::first_centre ? first_edge_point + numbers[crossings + node]
                                           : centres + node;
    });
  }
};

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

  Array<EdgeKey> keys = list_crossings(view, crossings);
  if (polyhedra) {
    keys = Array<EdgeKey>(
        concatenate(std::array<AnyArray, 2>{Array<Id>(keys.buffer()),
                                            Array<Id>(polyhedra->crossings().buffer())})
            .buffer());
  }
  const Welded<Id> welded = weld<Id>(keys.size(), EdgeKeyAt{read(keys)}, GroupName::rank);
  Dataset result = input;
  add_points(result, edge_stencils(keys, welded.lowest, heights),
             centre_stencils(view, centres, heights), chosen);
  keys = {};

  const Id first_new = input.point_count();
  MadeCells made =
      make_cells({"write pieces", 512}, mesh.cells.count, result.point_count(), sources_for(input),
                 PieceMaker{view, read(crossings), read(centres), read(welded.groups), first_new,
                            first_new + welded.lowest.count()});
  if (polyhedra) {
    const MadeCells solids =
        polyhedra->cells(welded.groups, crossings.total, first_new, result.point_count());
    made = {concatenate(made.cells, solids.cells, result.point_count()),
            concatenate(std::array<AnyArray, 2>{made.sources, solids.sources}).as<Id>()};
  }
  std::get<Mesh>(result.geometry).cells = made.cells;
  result.cell_fields = gather_tuples(input.cell_fields, made.sources);
  return result;
}

}  // namespace sluice::SLUICE_DEVICE
