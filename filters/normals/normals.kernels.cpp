// The edges say which polygons to turn over and where to split. Both are worked out on the
// polygons as they came, and only then are the turned ones written backwards.

#include <sluice/algorithms/fill.hpp>
#include <sluice/filters/common/edges.hpp>
#include <sluice/filters/common/make_cells.hpp>
#include <sluice/filters/common/point_shares.hpp>
#include <sluice/filters/common/roles.hpp>
#include <sluice/filters/common/union_find.hpp>
#include <sluice/filters/common/vector.hpp>
#include <sluice/filters/common/visible_part.hpp>
#include <sluice/filters/measure/totals.hpp>
#include <sluice/filters/normals/normals_kernels.hpp>

#include <numbers>

namespace sluice::SLUICE_DEVICE {
namespace {

SLUICE_FUNCTION bool is_polygon(CellType type, Id size) {
  return type >= CellType::triangle && size >= 3;
}

SLUICE_FUNCTION Vector vector_at(const float* vectors, Id index) {
  return {vectors[3 * index], vectors[3 * index + 1], vectors[3 * index + 2]};
}

template <class Real>
SLUICE_FUNCTION void store_unit(Real* vectors, Id index, const Vector& vector) {
  const Vector unit = normalized(vector);
  vectors[3 * index] = static_cast<Real>(unit.x);
  vectors[3 * index + 1] = static_cast<Real>(unit.y);
  vectors[3 * index + 2] = static_cast<Real>(unit.z);
}

struct StripsAsTriangles {
  AnyCellsView cells;

  template <class Out>
  SLUICE_FUNCTION void operator()(Id cell, Out& out) const {
    const IdReader ids = cells.points(cell);
    if (cells.type(cell) != CellType::triangle_strip) {
      out.begin(cells.type(cell), cell);
      for (Id n = 0; n < cells.size(cell); ++n) out.add(ids[n]);
      return;
    }
    for (Id n = 0; n + 2 < cells.size(cell); ++n) {
      out.begin(CellType::triangle, cell);
      out.add(ids[n + (n & 1)]);
      out.add(ids[n + 1 - (n & 1)]);
      out.add(ids[n + 2]);
    }
  }
};

Dataset without_strips(Dataset surface) {
  Cells& cells = std::get<Mesh>(surface.geometry).cells;
  if (!cell_types_of(cells)[static_cast<std::size_t>(CellType::triangle_strip)]) return surface;
  const MadeCells made =
      make_cells("cut strips", cells.count, surface.point_count(), sources_for(surface),
                 StripsAsTriangles{{cells, this_device()}});
  cells = made.cells;
  surface.cell_fields = gather_tuples(surface.cell_fields, made.sources);
  adapt_roles(surface.cell_fields);
  return surface;
}

/// Reverses the points of the polygons whose bits are set. The bits may be empty.
Mesh turned_over(Mesh mesh, const BitField& turned) {
  if (turned.empty()) return mesh;
  const AnyCellsView cells(mesh.cells, this_device());
  AnyArray connectivity(mesh.cells.index_type(), mesh.cells.connectivity.size());
  const IdWriter out(connectivity, this_device());
  const Word* bits = read(turned);
  for_each("turn polygons", mesh.cells.count, [=] SLUICE_WORKLET(Id cell) {
    const IdReader ids = cells.points(cell);
    const Id first = cells.first(cell);
    const Id size = cells.size(cell);
    const bool turns = test_bit(bits, cell) && is_polygon(cells.type(cell), size);
    for (Id n = 0; n < size; ++n) out.set(first + n, ids[turns ? size - 1 - n : n]);
  });
  mesh.cells.connectivity = connectivity;
  return mesh;
}

/// As they will be once the polygons of `turned`, which may be empty, are turned over.
template <class Real = float>
Array<Real> normals_of_cells(const Mesh& mesh, const BitField& turned) {
  const AnyCellsView cells(mesh.cells, this_device());
  const PointReader points(mesh.points, this_device());
  const Word* bits = read(turned);
  Array<Real> normals(3 * mesh.cells.count);
  Real* out = write(normals);
  for_each("cell normals", mesh.cells.count, [=] SLUICE_WORKLET(Id cell) {
    const IdReader ids = cells.points(cell);
    const Id size = cells.size(cell);
    Vector sum;
    if (is_polygon(cells.type(cell), size)) {
      const Vector origin = points[ids[0]];
      Vector previous = points[ids[1]] - origin;
      for (Id n = 2; n < size; ++n) {
        const Vector current = points[ids[n]] - origin;
        sum = sum + cross(previous, current);
        previous = current;
      }
    }
    store_unit(out, cell, bits && test_bit(bits, cell) ? Vector{} - sum : sum);
  });
  return normals;
}

Array<float> normals_of_points(const Mesh& mesh, const Array<float>& cell_normals) {
  const AnyCellsView cells(mesh.cells, this_device());
  const PointShares shares = share_points(mesh);
  Array<float> normals = filled(mesh.points.size(), 0.0F);
  const float* of_cells = read(cell_normals);
  float* sums = write(normals);
  for_each_cell_of_share("add normals", shares, [=] SLUICE_WORKLET(Id cell, PointRange share) {
    const IdReader ids = cells.points(cell);
    const std::array normal{of_cells[3 * cell], of_cells[3 * cell + 1], of_cells[3 * cell + 2]};
    for (Id n = 0, size = cells.size(cell); n < size; ++n) {
      const Id point = ids[n];
      if (!share.has(point)) continue;
      for (int axis = 0; axis < 3; ++axis) sums[3 * point + axis] += normal[axis];
    }
  });
  for_each("point normals", shares.point_count,
           [=] SLUICE_WORKLET(Id point) { store_unit(sums, point, vector_at(sums, point)); });
  return normals;
}

template <class Index>
bool neighbours_disagree(const Edges<Index>& edges) {
  const auto view = read(edges);
  Array<int> found = filled(1, 0);
  int* flag = write(found);
  for_each("compare windings", edges.sides.size(), [=] SLUICE_WORKLET(Id side) {
    const Index lowest = view.lowest[side];
    const bool runs_alike = view.sides[side].from == view.sides[lowest].from;
    if (runs_alike != (lowest == side) && view.mate(side) >= 0) atomic_store(*flag, 1);
  });
  return found.value_at(0) != 0;
}

/// The cells whose shell encloses a negative volume. That is taken around the shell's own centre,
/// so that a hole matters little. A flat shell has no outside. The normals are float64, because
/// their error is multiplied by the centre, which may lie at map coordinates.
template <class Index>
BitField facing_inward(const Mesh& consistent, const Array<Index>& shells) {
  const Index* shell = read(shells);
  Array<Index> names(shells.size());
  Index* name = write(names);
  for_each("name shells", names.size(),
           [=] SLUICE_WORKLET(Id cell) { name[cell] = shell[cell] / 2; });
  const Totals totals = measure_on(
      this_device(), {.dataset = {consistent},
                      .by = Field{.values = names},
                      .point_fields = {{"position", consistent.points, 3}},
                      .cell_fields = {{"normal", normals_of_cells<double>(consistent, {}), 3}},
                      .counts_open_edges = false});

  Array<std::uint8_t> inward_by_name(names.size());
  const Index* keys = read(totals.keys.as<Index>());
  const double* numbers = read(totals.numbers);
  const int width = totals.width;
  std::uint8_t* is_inward = write(inward_by_name);
  for_each("find inward shells", totals.keys.size(), [=] SLUICE_WORKLET(Id index) {
    constexpr int step = total::per_component;
    const double* row = numbers + index * width;
    const double* integrals = row + total::fixed_count + total::integral;
    const double area = row[total::area];
    const Vector centre = Vector{integrals[0], integrals[step], integrals[2 * step]} * (1 / area);
    const Vector facing{integrals[3 * step], integrals[4 * step], integrals[5 * step]};
    const double volume = row[total::enclosed_volume] - dot(centre, facing) / 3;
    is_inward[keys[index]] =
        volume < -1e-12 * area * (std::sqrt(area) + std::sqrt(dot(centre, centre)));
  });
  return pack_bits("inward cells", names.size(),
                   [=] SLUICE_WORKLET(Id cell) { return is_inward[name[cell]] != 0; });
}

/// Empty where none is.
template <class Index>
BitField cells_to_turn(const Mesh& mesh, const Edges<Index>& edges, const NormalsOptions& options) {
  const Id count = mesh.cells.count;
  BitField turned;
  if (options.auto_orient_normals || (options.consistent_normals && neighbours_disagree(edges))) {
    const Array<Index> shells = orient_shells(edges);
    turned = turned_in(shells);
    if (options.auto_orient_normals) {
      const BitField inward = facing_inward(turned_over(mesh, turned), shells);
      const Word* again = read(inward);
      Word* bits = write(turned);
      for_each("turn shells", turned.size(), [=] SLUICE_WORKLET(Id i) { bits[i] ^= again[i]; });
    }
  }
  if (!options.flip_normals) return turned;
  return turned.empty() ? all_bits(count).words : invert_bits(turned, count);
}

/// The lowest corner of each corner's fan: the polygons around a point that no sharp edge parts.
/// A corner has the number of the side that begins there. That of a polygon without area gets -1.
template <class Index>
Array<Index> find_fans(const Edges<Index>& edges, const Array<float>& cell_normals,
                       double feature_angle) {
  const auto view = read(edges);
  const float* normals = read(cell_normals);
  // A little less, so that rounding does not make a flat edge sharp at 0 degrees.
  const double least_cosine = std::cos(feature_angle * std::numbers::pi / 180) - 3e-7;
  Array<Index> parents = copy(counting<Index>(edges.sides.size()));
  const Forest<Index> corners(parents);
  for_each("join corners", parents.size(), [=] SLUICE_WORKLET(Id side) {
    const auto end_of = [&](Id start, Id cell) {
      return start + 1 < view.first_side[cell + 1] ? start + 1 : view.first_side[cell];
    };
    const auto own = view.sides[side];
    const Index mate = view.mate(side);
    if (own.is_collapsed() && view.sides[end_of(side, own.cell)].from == own.from)
      corners.join(side, end_of(side, own.cell));
    if (mate < 0 || mate > side) return;
    const auto other = view.sides[mate];
    if (dot(vector_at(normals, own.cell), vector_at(normals, other.cell)) < least_cosine) return;
    const Id other_end = end_of(mate, other.cell);
    corners.join(own.from == other.from ? mate : other_end, side);
    corners.join(own.from == other.from ? other_end : mate, end_of(side, own.cell));
  });
  Array<Index> fans(parents.size());
  Index* out = write(fans);
  for_each("name fans", fans.size(), [=] SLUICE_WORKLET(Id corner) {
    const Index root = corners.root_of(corner);
    const Vector normal = vector_at(normals, view.sides[root].cell);
    out[corner] = dot(normal, normal) > 0 ? root : -1;
  });
  return fans;
}

/// A point stays with its first fan, and each other one gets a copy at the end.
template <class Index>
void split_points(Dataset& surface, const Edges<Index>& edges, const Array<Index>& fans) {
  Mesh& mesh = std::get<Mesh>(surface.geometry);
  const Id point_count = surface.point_count();
  const auto view = read(edges);
  const Index* fan = read(fans);
  Array<Index> first_fans = filled(point_count, std::numeric_limits<Index>::max());
  Index* first_fan = write(first_fans);
  for_each("first fans", fans.size(), [=] SLUICE_WORKLET(Id corner) {
    if (fan[corner] == corner) atomic_min(first_fan[view.sides[corner].from], fan[corner]);
  });
  const RankedBits copied =
      rank_bits(pack_bits("further fans", fans.size(), [=] SLUICE_WORKLET(Id corner) {
        return fan[corner] == corner && first_fan[view.sides[corner].from] != corner;
      }));
  if (copied.count() == 0) return;

  Array<Id> sources = copy(counting(point_count + copied.count()));
  const ValueType type = index_type_for(std::max(sources.size(), mesh.cells.connectivity.size()));
  AnyArray connectivity(type, mesh.cells.connectivity.size());
  const AnyCellsView cells(mesh.cells, this_device());
  const RankedBits::View copies = read(copied);
  const IdWriter out(connectivity, this_device());
  Id* source = write(sources);
  for_each("split points", mesh.cells.count, [=] SLUICE_WORKLET(Id cell) {
    const IdReader ids = cells.points(cell);
    const Id first_corner = view.first_side[cell];
    const bool has_corners = view.first_side[cell + 1] > first_corner;
    for (Id n = 0, size = cells.size(cell); n < size; ++n) {
      const Id own = has_corners ? fan[first_corner + n] : -1;
      const bool is_copy = own >= 0 && copies.test(own);
      const Id id = is_copy ? point_count + copies.rank(own) : ids[n];
      if (is_copy && own == first_corner + n) source[id] = ids[n];
      out.set(cells.first(cell) + n, id);
    }
  });
  mesh.cells.connectivity = connectivity;
  if (!mesh.cells.is_uniform()) mesh.cells.offsets = ids_as(type, mesh.cells.offsets);
  mesh.points = gather_tuples(mesh.points, 3, sources);
  surface.point_fields = gather_tuples(surface.point_fields, sources);
  adapt_roles(surface.point_fields);
}

template <class Index>
Dataset add_normals(Dataset surface, const NormalsOptions& options) {
  Mesh& mesh = std::get<Mesh>(surface.geometry);
  const bool splits = options.split_vertices && options.point_normals;
  Edges<Index> edges;
  if (options.consistent_normals || options.auto_orient_normals || splits)
    edges = find_edges<Index>(mesh);
  const BitField turned = cells_to_turn(mesh, edges, options);
  const Array<float> of_cells = normals_of_cells(mesh, turned);
  if (splits) split_points(surface, edges, find_fans(edges, of_cells, options.feature_angle));
  edges = {};

  const auto as_field = [](const Array<float>& values) {
    return Field{.name = "Normals", .values = values, .components = 3, .role = Role::normals};
  };
  if (options.point_normals)
    set_field(surface.point_fields, as_field(normals_of_points(mesh, of_cells)));
  if (options.cell_normals) set_field(surface.cell_fields, as_field(of_cells));
  mesh = turned_over(mesh, turned);
  return surface;
}

Dataset normals(const Dataset& input, const NormalsOptions& options) {
  Dataset surface = without_strips(visible_part(input));
  // Those from before might not follow the new winding.
  for (Fields* fields : {&surface.point_fields, &surface.cell_fields})
    std::erase_if(*fields, [](const Field& field) { return field.name == "Normals"; });
  return with_index_type(edge_index_type(std::get<Mesh>(surface.geometry)),
                         [&]<class Index>() { return add_normals<Index>(surface, options); });
}

SLUICE_IMPLEMENT(normals_on, normals);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
