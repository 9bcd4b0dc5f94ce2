#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>
#include <sluice/filters/common/add_piece.hpp>
#include <sluice/filters/common/cell_bits.hpp>
#include <sluice/filters/common/edges.hpp>
#include <sluice/filters/common/grid_orientation.hpp>
#include <sluice/filters/common/make_cells.hpp>
#include <sluice/filters/common/orientation.hpp>
#include <sluice/filters/common/side_table.hpp>
#include <sluice/filters/common/union_find.hpp>
#include <sluice/filters/contour/layouts.hpp>
#include <sluice/filters/contour/polyhedron.hpp>
#include <sluice/filters/surface/patches.hpp>
#include <sluice/filters/surface/side_cells.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Every side of a grid's cell is a quad, or a line.
MadeCells grid_side_cells(const Dataset& grid, const Sides& sides, bool with_sources) {
  const Lattice lattice(*extent_of(grid.geometry));
  const CellType type = cell_type_of_grid(grid.geometry);
  const int size = lattice.dimension() == 3 ? 4 : 2;
  std::vector<Id> steps;
  for (const std::vector<int>& corners : sides_of(type)) {
    for (const int corner : corners) {
      const int axes =
          type == unaligned_cell_type(grid.geometry) ? corner ^ (corner >> 1 & 1) : corner;
      steps.push_back((axes & 1) + word_bits * ((axes >> 1 & 1) * lattice.row_step() +
                                                (axes >> 2) * lattice.slab_step()));
    }
  }
  const auto step_array = Array<Id>::copy_of(steps);
  const Id* corner_steps = read(step_array);
  const GridPoints geometry(grid.geometry);
  const GridPoints::View points = read(geometry);
  const bool asks_each_cell = size == 4 && !geometry.is_mirrored();
  const bool is_all_mirrored = size == 4 && geometry.is_mirrored().value_or(false);

  AnyArray connectivity(index_type_for(lattice.word_count() * word_bits),
                        size * sides.cells.size());
  const IdWriter out(connectivity, this_device());
  const Id* cells = read(sides.cells);
  const std::int32_t* numbers = read(sides.numbers);
  for_each("write sides", sides.cells.size(), [=] SLUICE_WORKLET(Id side) {
    bool is_backward = is_all_mirrored;
    if (asks_each_cell) {
      const Lattice::Place place = lattice.locate(cells[side] >> 6);
      is_backward = is_mirrored(lattice, points, place.i + (cells[side] & 63), place.j, place.k);
    }
    for (int i = 0; i < size; ++i) {
      const int corner = is_backward ? size - 1 - i : i;
      out.set(size * side + i, cells[side] + corner_steps[size * numbers[side] + corner]);
    }
  });
  return {Cells::uniform(size == 4 ? CellType::quad : CellType::line, size, connectivity),
          with_sources ? cell_ids_at(grid, sides.cells) : Array<Id>()};
}

SLUICE_FUNCTION bool is_linear_solid(CellType type) {
  return type >= CellType::tetrahedron && type <= CellType::hexagonal_prism;
}

/// 1 for each side whose corners have to be taken backward. A cell's first side settles them all.
Array<std::uint8_t> backward_sides(const Mesh& mesh, const Sides& sides) {
  const Id count = sides.cells.size();
  const AnyCellsView all(mesh.cells, this_device());
  const PointReader points(mesh.points, this_device());
  const Polyhedra polyhedra(mesh.cells.faces, points, nullptr, this_device());
  const Id* cells = read(sides.cells);
  const std::int32_t* numbers = read(sides.numbers);
  Array<std::uint8_t> result(count);
  std::uint8_t* out = write(result);
  for_each({"orient sides", 1024}, count, [=] SLUICE_WORKLET(Id first) {
    const Id cell = cells[first];
    prefetch(all.points(cells[std::min(first + 16, count - 1)]).address());
    if (first > 0 && cells[first - 1] == cell) return;
    if (all.type(cell) == CellType::polyhedron) {
      const Polyhedra::Orientation orientation = polyhedra.orientation(cell);
      for (Id side = first; side < count && cells[side] == cell; ++side)
        out[side] = polyhedra.faces_outward(orientation, polyhedra.first_face(cell) + numbers[side])
                        ? 0
                        : 1;
      return;
    }
    const CellType type = linear_solid_of(all.type(cell));
    const IdReader ids = all.points(cell);
    const bool is_backward =
        is_linear_solid(type) && is_inside_out(type, [&](int i) { return points[ids[i]]; });
    for (Id side = first; side < count && cells[side] == cell; ++side)
      out[side] = is_backward ? 1 : 0;
  });
  return result;
}

struct SideMaker {
  const Id* cells;
  const std::int32_t* numbers;
  const std::uint8_t* backward;
  MeshSides sides;
  /// Null unless some cells are curved, or stand for themselves.
  const Id* layouts;
  SubdivisionTable::View patches;

  template <class Out>
  SLUICE_FUNCTION void operator()(Id side, Out& out) const {
    const Id cell = cells[side];
    const CellType type = sides.cells().type(cell);
    const bool is_backward = backward[side] != 0;
    if (layouts != nullptr && type != CellType::polyhedron && !is_linear_solid(type)) {
      const IdReader ids = sides.cells().points(cell);
      const auto& entry = patches.entries[layouts[side] * patches_per_layout + numbers[side]];
      for (int piece = 0; piece < entry.piece_count; ++piece)
        add_piece(patches, entry, piece, cell, is_backward, out,
                  [&](int node) { return ids[node]; });
      return;
    }
    const MeshSides::Corners corners = sides.corners(cell, numbers[side]);
    if (corners.size() == 3) return write_triangle(cell, corners, is_backward, out);
    write_corners(cell, corners, is_backward, out);
  }

  /// One that repeats a point has no area, and so is no side.
  template <class Out>
  SLUICE_FUNCTION void write_triangle(Id cell, const MeshSides::Corners& corners, bool is_backward,
                                      Out& out) const {
    out.begin(CellType::triangle, cell);
    for (int i = 0; i < 3; ++i) out.add(corners[is_backward ? 2 - i : i]);
  }

  /// Without repeats, so that a wedge that is stored as a hexahedron gives triangles.
  template <class Out>
  SLUICE_FUNCTION void write_corners(Id cell, const MeshSides::Corners& corners, bool is_backward,
                                     Out& out) const {
    const int size = corners.size();
    const auto is_new = [&](int i) { return corners[i] != corners[i > 0 ? i - 1 : size - 1]; };
    int distinct = 0;
    for (int i = 0; i < size; ++i) distinct += is_new(i) ? 1 : 0;
    out.begin(distinct == 2   ? CellType::line
              : distinct == 3 ? CellType::triangle
              : distinct == 4 ? CellType::quad
                              : CellType::polygon,
              cell);
    for (int i = 0; i < size; ++i) {
      const int corner = is_backward ? size - 1 - i : i;
      if (distinct == size || is_new(corner)) out.add(corners[corner]);
    }
  }
};

/// Where all faces have one size there is nothing to count. No value if one names a point twice.
template <int Size>
std::optional<Cells> uniform_faces(const Mesh& mesh, const Sides& sides,
                                   const std::uint8_t* backward) {
  const Id count = sides.cells.size();
  const MeshSides faces(mesh.cells, 3, this_device());
  AnyArray connectivity(mesh.cells.index_type(), Size * count);
  const IdWriter out(connectivity, this_device());
  const Id* cells = read(sides.cells);
  const std::int32_t* numbers = read(sides.numbers);
  Array<int> repeats = filled(1, 0);
  int* has_repeats = write(repeats);
  for_each({"write faces", 1024}, count, [=] SLUICE_WORKLET(Id side) {
    prefetch(faces.cells().points(cells[std::min(side + 16, count - 1)]).address());
    const bool is_backward = backward[side] != 0;
    const MeshSides::Corners corners = faces.corners(cells[side], numbers[side]);
    for (int i = 0; i < Size; ++i) {
      out.set(Size * side + (is_backward ? Size - 1 - i : i), corners[i]);
      if (corners[i] == corners[(i + 1) % Size]) atomic_store(*has_repeats, 1);
    }
  });
  if (repeats.value_at(0) != 0) return std::nullopt;
  return Cells::uniform(Size == 3 ? CellType::triangle : CellType::quad, Size, connectivity);
}

std::optional<Cells> uniform_faces(const Mesh& mesh, const Sides& sides,
                                   const std::uint8_t* backward) {
  const CellType type = mesh.cells.is_uniform() ? mesh.cells.uniform_type : CellType::empty;
  if (type == CellType::tetrahedron) return uniform_faces<3>(mesh, sides, backward);
  if (type == CellType::voxel || type == CellType::hexahedron)
    return uniform_faces<4>(mesh, sides, backward);
  return std::nullopt;
}

bool needs_patches(const CellTypeSet& types) {
  return std::ranges::any_of(members_of(types), [](CellType type) {
    return type != CellType::polyhedron && !is_linear_solid(type);
  });
}

MadeCells mesh_side_cells(const Dataset& dataset, int dimension, const Sides& sides,
                          const Array<std::uint8_t>& backward, bool with_sources) {
  const Mesh& mesh = std::get<Mesh>(dataset.geometry);
  if (const std::optional<Cells> faces = uniform_faces(mesh, sides, read(backward)))
    return {*faces, with_sources ? sides.cells : Array<Id>()};
  const Layouts layouts = dimension == 3 && needs_patches(cell_types_of(mesh.cells))
                              ? find_layouts(dataset, sides.cells)
                              : Layouts{};
  std::vector<Subdivision> patches;
  for (const CellLayout& layout : layouts.distinct)
    std::ranges::copy(patches_of(layout), std::back_inserter(patches));
  const SubdivisionTable table(patches);
  return make_cells({"write sides", 1024}, sides.cells.size(), dataset.point_count(),
                    with_sources ? Sources::kept : Sources::dropped,
                    SideMaker{read(sides.cells),
                              read(sides.numbers),
                              read(backward),
                              {mesh.cells, dimension, this_device()},
                              read(layouts.of_cell),
                              read(table)});
}

/// A cell may be inside out because it is tangled, and yet be wound like its neighbours. So faces
/// that agreed across their edges before any was reversed all go the way that most of them do.
/// Returns whether that changes `backward`.
bool outvote_tangled(const Mesh& faces, Array<std::uint8_t>& backward) {
  const Id count = backward.size();
  std::uint8_t* is_backward = write(backward);
  const Id reversed = rank_bits(pack_bits("count reversed", count, [=] SLUICE_WORKLET(Id face) {
                        return is_backward[face] != 0;
                      })).count();
  if (reversed == 0 || reversed == count) return false;

  const Edges<Id> edges = find_edges<Id>(faces);
  const Edges<Id>::View view = read(edges);
  Array<Id> parents = copy(counting<Id>(count));
  const Forest<Id> patches(parents);
  for_each("join faces", edges.sides.size(), [=] SLUICE_WORKLET(Id side) {
    const Id mate = view.mate(side);
    if (mate < 0 || mate > side) return;
    const Edges<Id>::Side own = view.sides[side];
    const Edges<Id>::Side other = view.sides[mate];
    if ((own.from == other.from) == (is_backward[own.cell] != is_backward[other.cell]))
      patches.join(own.cell, other.cell);
  });
  Array<Id> vote_array = filled<Id>(count, 0);
  Id* votes = write(vote_array);
  for_each("vote", count, [=] SLUICE_WORKLET(Id face) {
    atomic_add(votes[patches.root_of(face)], is_backward[face] != 0 ? 1 : -1);
  });
  return rank_bits(pack_bits("follow the vote", count, [=] SLUICE_WORKLET(Id face) {
           const std::uint8_t before = is_backward[face];
           is_backward[face] = votes[patches.root_of(face)] > 0 ? 1 : 0;
           return is_backward[face] != before;
         })).count() > 0;
}

}  // namespace

MadeCells side_cells(const Dataset& dataset, int dimension, const Sides& sides, bool with_sources) {
  if (sides.cells.empty()) return {};
  if (extent_of(dataset.geometry) != nullptr) return grid_side_cells(dataset, sides, with_sources);

  const Mesh& mesh = std::get<Mesh>(dataset.geometry);
  Array<std::uint8_t> backward = backward_sides(mesh, sides);
  MadeCells made = mesh_side_cells(dataset, dimension, sides, backward, with_sources);
  const bool is_face_to_side = dimension == 3 && !needs_patches(cell_types_of(mesh.cells));
  if (!is_face_to_side || !outvote_tangled({mesh.points, made.cells}, backward)) return made;
  return mesh_side_cells(dataset, dimension, sides, backward, with_sources);
}

}  // namespace sluice::SLUICE_DEVICE
