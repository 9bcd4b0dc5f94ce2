// A cap is the part of the boundary that reaches the isovalue. Its edge is the contour's, because
// both divide a face by the same rule.

#include <sluice/algorithms/combine_bits.hpp>
#include <sluice/filters/common/cell_bits.hpp>
#include <sluice/filters/common/grid_points.hpp>
#include <sluice/filters/common/make_cells.hpp>
#include <sluice/filters/common/side_table.hpp>
#include <sluice/filters/common/weld.hpp>
#include <sluice/filters/contour/level_set.hpp>
#include <sluice/filters/contour/ring_clipper.hpp>
#include <sluice/filters/surface/side_cells.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// The sides on the boundary of the cells that have a contour to give, over the dataset's own ids.
MadeCells boundary_near(const Dataset& source, int dimension, const Level& level) {
  const BitField present = cells_with_values(source, level.high, level.low);
  const BitField shown = combine_bits(
      combine_bits(present, BitOperation::both, cells_with(Marked::any, source, level.high)),
      BitOperation::first_only, duplicate_cells(source));
  MadeCells sides =
      side_cells(source, dimension, boundary_sides(source, dimension, present, shown), true);
  sides.cells.connectivity =
      point_ids_at(source, ids_as(ValueType::int64, sides.cells.connectivity).as<Id>());
  return sides;
}

struct CapMaker {
  AnyCellsView sides;
  const Id* sources;
  RingClipper clipper;

  template <class Out>
  SLUICE_FUNCTION void operator()(Id side, Out& out) const {
    const MeshSides::Corners ring(sides.points(side), nullptr, static_cast<int>(sides.size(side)));
    if (ring.size() > 2) return clipper.clip(ring, true, false, sources[side], out);
    if (!clipper.is_high(ring[0]) && !clipper.is_high(ring[1])) return;
    const auto end = [&](int i) {
      return clipper.is_high(ring[i]) ? EdgeKey{ring[i], ring[i]} : clipper.key(ring[0], ring[1]);
    };
    if (same_key(end(0), end(1))) return;
    out.begin(CellType::polyline, sources[side]);
    for (int i = 0; i < 4; ++i) out.add(end(i / 2)[i % 2]);
  }
};

struct EdgeKeyAt {
  const EdgeKey* keys;

  SLUICE_FUNCTION EdgeKey operator()(Id i) const { return keys[i]; }
};

/// Those of the contour's points, which thus keep their ids, and then those of the caps' corners.
Array<EdgeKey> all_keys(const LevelSet& set, const Cells& caps, const RingClipper& clipper) {
  const Id contour_count = set.stencils.count();
  const Stencils::Term* terms = read(set.stencils.terms);
  const IdReader ends(caps.connectivity, this_device());
  return copy(generated(contour_count + caps.connectivity.size() / 2, [=] SLUICE_WORKLET(Id i) {
    if (i < contour_count) return clipper.key(terms[2 * i].point, terms[2 * i + 1].point);
    return EdgeKey{ends[2 * (i - contour_count)], ends[2 * (i - contour_count) + 1]};
  }));
}

Stencils new_stencils(const Array<EdgeKey>& all, const RankedBits& distinct, Id contour_count,
                      const Heights& heights) {
  Stencils stencils{Array<Stencils::Term>(2 * (distinct.count() - contour_count))};
  const EdgeKey* keys = read(all);
  Stencils::Term* terms = write(stencils.terms);
  for_each_set_bit("weigh cap points", distinct, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    for (const auto [bit, rank] : bits) {
      if (rank < contour_count) continue;
      const EdgeKey key = keys[word * word_bits + bit];
      const double along = key[0] == key[1] ? 0 : heights.crossing(key[0], key[1]);
      terms[2 * (rank - contour_count)] = {key[0], 1 - along};
      terms[2 * (rank - contour_count) + 1] = {key[1], along};
    }
  });
  return stencils;
}

AnyArray positions_at(const Geometry& geometry, const Stencils& stencils) {
  if (const auto* mesh = std::get_if<Mesh>(&geometry))
    return interpolate(mesh->points, 3, stencils);
  const Lattice lattice(*extent_of(geometry));
  const GridPoints grid(geometry);
  const GridPoints::View points = read(grid);
  AnyArray positions(point_type_of(geometry), 3 * stencils.count());
  const PointWriter out(positions, this_device());
  const Stencils::Term* terms = read(stencils.terms);
  for_each("place cap points", stencils.count(), [=] SLUICE_WORKLET(Id i) {
    const auto position = [&](Id point) {
      const Id row = point / lattice.size()[0];
      return points.position(point % lattice.size()[0], row % lattice.size()[1],
                             row / lattice.size()[1], point);
    };
    const Vector start = position(terms[2 * i].point);
    out.set(i, start + (position(terms[2 * i + 1].point) - start) * terms[2 * i + 1].weight);
  });
  return positions;
}

/// The caps over the numbers of their points, as triangles or lines.
MadeCells cap_primitives(const MadeCells& caps, const AnyArray& numbers, const AnyArray& points,
                         int dimension) {
  if (dimension == 2) return {Cells::uniform(CellType::line, 2, numbers), caps.sources};
  const IdReader offsets(caps.cells.offsets, this_device());
  const Array<Id> halved = copy(
      generated(caps.cells.count + 1, [=] SLUICE_WORKLET(Id cap) { return offsets[cap] / 2; }));
  const MadeCells triangles =
      triangulate({points, Cells::mixed(caps.cells.types, halved, numbers)}, true);
  return {triangles.cells, gather(caps.sources, triangles.sources)};
}

int dimension_of(const Dataset& dataset) {
  if (const Extent* extent = extent_of(dataset.geometry)) return extent->dimension();
  const CellTypeSet types = cell_types_of(std::get<Mesh>(dataset.geometry).cells);
  return has_dimension(types, 3) ? 3 : has_dimension(types, 2) ? 2 : 1;
}

AnyArray appended(const AnyArray& values, const AnyArray& more) {
  return concatenate(std::array{values, more});
}

}  // namespace

void add_caps(const Dataset& source, const AnyArray& scalars, const Level& level,
              const Extras& extras, LevelSet& set) {
  const int dimension = dimension_of(source);
  if (dimension < 2) return;
  const RingClipper clipper{{scalars, level.value, this_device()}};
  const MadeCells sides = boundary_near(source, dimension, level);
  const MadeCells caps =
      make_cells({"cut caps", 512}, sides.cells.count, source.point_count(), Sources::kept,
                 CapMaker{{sides.cells, this_device()}, read(sides.sources), clipper});
  if (caps.cells.count == 0) return;

  const Id contour_count = set.stencils.count();
  const Array<EdgeKey> keys = all_keys(set, caps.cells, clipper);
  const Welded<Id> welded = weld<Id>(keys.size(), EdgeKeyAt{read(keys)}, GroupName::rank);
  const Stencils added = new_stencils(keys, welded.lowest, contour_count, clipper.heights);
  set.points = appended(set.points, positions_at(source.geometry, added));
  set.stencils.terms = Array<Stencils::Term>(
      appended(Array<Id>(set.stencils.terms.buffer()), Array<Id>(added.terms.buffer())).buffer());

  const MadeCells made =
      cap_primitives(caps, slice(welded.groups, contour_count, keys.size() - contour_count),
                     set.points, dimension);
  LevelSet::Primitives& primitives = set.primitives[dimension - 1];
  const ValueType index_type = index_type_for(welded.lowest.count());
  primitives.connectivity = appended(ids_as(index_type, primitives.connectivity),
                                     ids_as(index_type, made.cells.connectivity));
  if (extras.source_cells)
    primitives.source_cells = appended(primitives.source_cells, made.sources).as<Id>();
  if (!extras.normals) return;
  AnyArray normals = filled<float>(set.points.size(), 0);
  if (dimension == 3) average_normals(made.cells.connectivity, set.points, normals);
  set.normals = appended(set.normals, slice(normals, 3 * contour_count, 3 * added.count()));
}

}  // namespace sluice::SLUICE_DEVICE
