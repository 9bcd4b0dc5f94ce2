#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/common/orientation.hpp>
#include <sluice/filters/common/subset.hpp>
#include <sluice/filters/contour/mesh_topology.hpp>
#include <sluice/filters/contour/polyhedron.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// What the worklets need to know in order to cut a cell.
template <class Index>
struct Cutter {
  using Key = CrossingKey<Index>;

  CellsView<Index> cells;
  MeshCases::View table;
  PointReader points;
  const Word* high;
  const Word* low;
  const Word* hidden;

  SLUICE_FUNCTION Key key(Id high_end, Id low_end) const {
    return {static_cast<Index>(high_end),
            static_cast<Index>(test_bit(low, high_end) ? high_end : low_end)};
  }

  /// A bit for each of the first corners that is high. None if the cell is hidden, or a sample not
  /// finite.
  SLUICE_FUNCTION unsigned high_corners(Id cell) const {
    if (hidden != nullptr && test_bit(hidden, cell)) return 0;
    const Index* ids = cells.points(cell);
    const Id size = cells.size(cell);
    Word corners = 0;
    Word finite = 1;
    for (Id corner = 0; corner < size; ++corner) {
      const Word is_high = test_bit(high, ids[corner]);
      corners |= is_high << (corner < 15 ? corner : 15);
      finite &= is_high | Word{test_bit(low, ids[corner])};
    }
    return static_cast<unsigned>(corners * finite);
  }
};

/// The crossed cells of one dimension, and where their primitives go.
struct Plan {
  Array<Id> cells;
  Array<std::uint16_t> high_corners;
  Offsets offsets;
};

/// A polyhedron gets room for a triangle per segment. What it does not use stays collapsed.
template <class Index>
Plan count_primitives(const Cutter<Index>& cutter, const Polyhedra& polyhedra,
                      const Array<Id>& crossed, int dimension) {
  Plan plan{crossed, Array<std::uint16_t>(crossed.size())};
  const Id* cells = read(crossed);
  std::uint16_t* cases = write(plan.high_corners);
  plan.offsets =
      count_and_scan({"count triangles", 1024}, crossed.size(), [=] SLUICE_WORKLET(Id i) {
        const CellType type = cutter.cells.type(cells[i]);
        const MeshCases::Shape& shape = cutter.table.shape(type);
        const unsigned high = shape.dimension == dimension ? cutter.high_corners(cells[i]) : 0;
        cases[i] = static_cast<std::uint16_t>(high);
        int count = 0;
        if (high != 0 && type == CellType::polyhedron) {
          polyhedra.for_each_segment(cells[i], [&](const Polyhedra::Segment&) { ++count; });
        } else if (high != 0) {
          const int* edges = cutter.table.first_edge + shape.first_case + high;
          count = edges[1] - edges[0];
          count = dimension == 3 ? count / 3 : count >> (dimension - 1);
        }
        return count;
      });
  return plan;
}

template <class Index>
void cut_by_table(const Cutter<Index>& cutter, const Plan& plan, int dimension,
                  CrossingKey<Index>* out) {
  const Id* cells = read(plan.cells);
  const std::uint16_t* cases = read(plan.high_corners);
  const Offsets::View first = read(plan.offsets);
  for_each({"cut cells", 512}, plan.cells.size(), [=] SLUICE_WORKLET(Id i) {
    const CellType type = cutter.cells.type(cells[i]);
    if (cases[i] == 0 || type == CellType::polyhedron) return;
    const MeshCases::Shape& shape = cutter.table.shape(type);
    const Index* ids = cutter.cells.points(cells[i]);
    const int* range = cutter.table.first_edge + shape.first_case + cases[i];
    const CrossedEdge* edges = cutter.table.edges + range[0];
    const int count = range[1] - range[0];
    // Backward, every triangle is turned over.
    const bool is_backward = dimension == 3 && is_inside_out(type, [&](int corner) {
                               return cutter.points[ids[corner]];
                             });
    CrossingKey<Index>* corners = out + dimension * first[i];
    for (int corner = 0; corner < count; ++corner) {
      const CrossedEdge edge = edges[is_backward ? count - 1 - corner : corner];
      corners[corner] = cutter.key(ids[edge.high], ids[edge.low]);
    }
  });
}

template <class Index>
void cut_polyhedra(const Cutter<Index>& cutter, const Polyhedra& polyhedra, const Heights& heights,
                   const Plan& plan, CrossingKey<Index>* out) {
  Array<Polyhedra::Segment> segment_space(plan.offsets.total);
  Array<int> ear_space(ear_scratch_per_corner * plan.offsets.total);
  Polyhedra::Segment* segments = write(segment_space);
  int* ears = write(ear_space);
  const Id* cells = read(plan.cells);
  const Offsets::View first = read(plan.offsets);
  for_each({"cut polyhedra", 128}, plan.cells.size(), [=] SLUICE_WORKLET(Id i) {
    if (cutter.cells.type(cells[i]) != CellType::polyhedron || first[i] == first[i + 1]) return;
    using Edge = Polyhedra::Edge;
    CrossingKey<Index>* next = out + 3 * first[i];
    const auto crossing = [&](Edge edge) {
      const Vector start = cutter.points[edge.high];
      return start + (cutter.points[edge.low] - start) * heights.crossing(edge.high, edge.low);
    };
    polyhedra.contour(cells[i], segments + first[i], ears + ear_scratch_per_corner * first[i],
                      crossing, [&](Edge a, Edge b, Edge c) {
                        *next++ = cutter.key(a.high, a.low);
                        *next++ = cutter.key(b.high, b.low);
                        *next++ = cutter.key(c.high, c.low);
                      });
    while (next < out + 3 * first[i + 1]) *next++ = {};
  });
}

Array<Id> source_cells(const Plan& plan) {
  Array<Id> sources(plan.offsets.total);
  const Id* cells = read(plan.cells);
  const Offsets::View first = read(plan.offsets);
  Id* out = write(sources);
  for_each("source cells", plan.cells.size(), [=] SLUICE_WORKLET(Id i) {
    const Id end = first[i + 1];
    for (Id primitive = first[i]; primitive < end; ++primitive) out[primitive] = cells[i];
  });
  return sources;
}

/// Ties collapse primitives, and so do cells that name a point twice.
template <class Index>
void drop_collapsed(KeyedPrimitives<Index>& primitives, int corner_count) {
  const CrossingKey<Index>* corners = read(primitives.corners);
  const auto is_whole = [=] SLUICE_WORKLET(Id primitive) {
    const CrossingKey<Index>* own = corners + corner_count * primitive;
    const auto differ = [&](int a, int b) {
      return ((own[a][0] ^ own[b][0]) | (own[a][1] ^ own[b][1])) != 0;
    };
    return differ(0, 1) && (corner_count == 2 || (differ(1, 2) && differ(0, 2)));
  };
  const Selection whole{
      rank_bits(pack_bits("find collapsed", primitives.corners.size() / corner_count, is_whole))};
  primitives.corners = Array<CrossingKey<Index>>(
      compact(Array<Index>(primitives.corners.buffer()), 2 * corner_count, whole).buffer());
  if (!primitives.source_cells.empty()) {
    primitives.source_cells = compact(primitives.source_cells, 1, whole).template as<Id>();
  }
}

}  // namespace

template <class Index>
std::array<KeyedPrimitives<Index>, 3> cut_cells(const Mesh& mesh, const CellTypeSet& types,
                                                const BitField& hidden, const Level& level,
                                                const Heights& heights, bool with_source_cells) {
  const Array<Id> crossed =
      list_cells_with(Marked::some_but_not_all, mesh.cells, level.high, level.candidates);
  const PointReader points(mesh.points, this_device());
  const Cutter<Index> cutter{mesh.cells.read<Index>(this_device()),
                             read(mesh_cases(types)),
                             points,
                             read(level.high),
                             read(level.low),
                             read(hidden)};
  const Polyhedra polyhedra(mesh.cells.faces, points, cutter.high, this_device());

  // A cell of dimension d gives primitives of d corners.
  std::array<KeyedPrimitives<Index>, 3> result;
  for (int dimension = 1; dimension <= 3; ++dimension) {
    if (!has_dimension(types, dimension)) continue;
    const Plan plan = count_primitives(cutter, polyhedra, crossed, dimension);
    KeyedPrimitives<Index>& primitives = result[dimension - 1];
    primitives.corners = Array<CrossingKey<Index>>(dimension * plan.offsets.total);
    cut_by_table(cutter, plan, dimension, write(primitives.corners));
    if (dimension == 3 && !mesh.cells.faces.empty()) {
      cut_polyhedra(cutter, polyhedra, heights, plan, write(primitives.corners));
    }
    if (with_source_cells) primitives.source_cells = source_cells(plan);
    if (dimension > 1) drop_collapsed(primitives, dimension);
  }
  return result;
}

template std::array<KeyedPrimitives<std::int32_t>, 3> cut_cells(const Mesh&, const CellTypeSet&,
                                                                const BitField&, const Level&,
                                                                const Heights&, bool);
template std::array<KeyedPrimitives<Id>, 3> cut_cells(const Mesh&, const CellTypeSet&,
                                                      const BitField&, const Level&, const Heights&,
                                                      bool);

}  // namespace sluice::SLUICE_DEVICE
