// Numbers and places the points of a mesh's contour, once its cells are cut.

#include <sluice/filters/common/id_reader.hpp>
#include <sluice/filters/common/selection.hpp>
#include <sluice/filters/common/vector.hpp>
#include <sluice/filters/common/weld.hpp>
#include <sluice/filters/contour/mesh_topology.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

template <class Index>
struct KeyAt {
  const CrossingKey<Index>* keys;

  SLUICE_FUNCTION CrossingKey<Index> operator()(Id corner) const { return keys[corner]; }
};

/// The normals begin as the directions of the edges, which serve where there is no triangle.
template <class Index>
void place_points(const Mesh& mesh, const Heights& heights,
                  const Array<CrossingKey<Index>>& corners, const RankedBits& distinct,
                  LevelSet& result) {
  const CrossingKey<Index>* keys = read(corners);
  const PointReader points(mesh.points, this_device());
  const PointWriter out(result.points, this_device());
  const PointWriter normals(result.normals, this_device());
  const bool has_normals = !result.normals.empty();
  Stencils::Term* terms = write(result.stencils.terms);
  for_each_set_bit({"place points", 2048}, distinct, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    for (const auto [bit, rank] : bits) {
      const CrossingKey<Index> key = keys[word * word_bits + bit];
      // From the lower id, as on a grid.
      const Id from = key[0] < key[1] ? key[0] : key[1];
      const Id to = key[0] < key[1] ? key[1] : key[0];
      const double along = heights.crossing(from, to);
      const Vector start = points[from];
      const Vector edge = points[to] - start;
      out.set(rank, start + edge * along);
      if (has_normals) normals.set(rank, normalized(edge * (from == key[0] ? 1 : -1), {0, 0, 1}));
      if (terms != nullptr) {
        terms[2 * rank] = {from, 1 - along};
        terms[2 * rank + 1] = {to, along};
      }
    }
  });
}

template <class PointId, class Index>
LevelSet index_primitives(const Mesh& mesh, const Heights& heights, const Extras& extras,
                          const std::array<KeyedPrimitives<Index>, 3>& cut) {
  // All are welded together, since a line and a triangle can cross the same edge.
  std::array<AnyArray, 3> parts;
  for (int kind = 0; kind < 3; ++kind) parts[kind] = Array<Index>(cut[kind].corners.buffer());
  const Array<CrossingKey<Index>> corners(concatenate(parts).buffer());
  const Welded<PointId> welded =
      weld<PointId>(corners.size(), KeyAt<Index>{read(corners)}, GroupName::rank);

  LevelSet result;
  Id first = 0;
  for (int kind = 0; kind < 3; ++kind) {
    const Id size = cut[kind].corners.size();
    result.primitives[kind] = {slice(welded.groups, first, size), cut[kind].source_cells};
    first += size;
  }
  const Id count = welded.lowest.count();
  result.points = AnyArray(mesh.points.type(), 3 * count);
  if (extras.stencils) result.stencils.terms = Array<Stencils::Term>(2 * count);
  if (extras.normals) result.normals = Array<float>(3 * count);
  place_points(mesh, heights, corners, welded.lowest, result);
  if (extras.normals)
    average_normals(result.primitives[2].connectivity, result.points, result.normals);
  return result;
}

}  // namespace

/// The unit normals are added as integers, so that the order in which threads arrive makes no
/// difference.
void average_normals(const AnyArray& triangles, const AnyArray& positions, AnyArray& result) {
  constexpr double unit = 0x1p30;
  Array<Id> sum_array = filled<Id>(positions.size(), 0);
  Id* sums = write(sum_array);
  const IdReader ids(triangles, this_device());
  const PointReader points(positions, this_device());
  for_each({"add normals", 1024}, triangles.size() / 3, [=] SLUICE_WORKLET(Id triangle) {
    const IdReader own = ids.from(3 * triangle);
    const Vector origin = points[own[0]];
    const Vector normal =
        normalized(cross(points[own[1]] - origin, points[own[2]] - origin)) * unit;
    for (int corner = 0; corner < 3; ++corner) {
      Id* sum = sums + 3 * own[corner];
      atomic_add(sum[0], static_cast<Id>(normal.x));
      atomic_add(sum[1], static_cast<Id>(normal.y));
      atomic_add(sum[2], static_cast<Id>(normal.z));
    }
  });
  const PointReader edges(result, this_device());
  const PointWriter normals(result, this_device());
  for_each("normals", positions.size() / 3, [=] SLUICE_WORKLET(Id point) {
    const Id* sum = sums + 3 * point;
    normals.set(point, normalized({static_cast<double>(sum[0]), static_cast<double>(sum[1]),
                                   static_cast<double>(sum[2])},
                                  edges[point]));
  });
}

LevelSet contour_mesh(const Mesh& mesh, const CellTypeSet& types, const AnyArray& scalars,
                      const BitField& hidden, const Level& level, const Extras& extras) {
  const Heights heights(scalars, level.value, this_device());
  return with_index_type(mesh.cells.index_type(), [&]<class Index>() {
    const auto cut = cut_cells<Index>(mesh, types, hidden, level, heights, extras.source_cells);
    const Id corners = cut[0].corners.size() + cut[1].corners.size() + cut[2].corners.size();
    return with_index_type(index_type_for(corners), [&]<class PointId>() {
      return index_primitives<PointId>(mesh, heights, extras, cut);
    });
  });
}

}  // namespace sluice::SLUICE_DEVICE
