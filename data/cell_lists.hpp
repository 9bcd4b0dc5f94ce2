#pragma once

#include <sluice/data/geometry.hpp>

#include <array>
#include <optional>
#include <span>
#include <vector>

// Between Cells and the lists in which VTK and its files keep them.

namespace sluice {

/// Runs of ids: run r is ids[offsets[r]] to ids[offsets[r + 1]].
struct IdLists {
  AnyArray offsets;
  AnyArray ids;

  Id count() const { return std::max<Id>(offsets.size() - 1, 0); }
};

/// The four lists of a surface, in their order.
enum class SurfacePart : std::uint8_t { vertices, lines, polygons, strips };
inline constexpr std::array surface_parts{SurfacePart::vertices, SurfacePart::lines,
                                          SurfacePart::polygons, SurfacePart::strips};

/// The type of a cell of `size` points in that list.
CellType cell_type_in(SurfacePart part, Id size);
/// No value for a type that a surface cannot hold.
std::optional<SurfacePart> surface_part_of(CellType type);

/// Throws Error unless the offsets rise from 0. `what` is one of the things that they separate.
void check_offsets(const AnyArray& offsets, std::string_view what);

/// Cells that still lack their connectivity, so that a reader can free what uniform cells do not
/// store before it reads that. Throws Error if the offsets are out of order.
Cells lay_out_cells(const Array<std::uint8_t>& types, const AnyArray& offsets);
Cells lay_out_cells(SurfacePart part, const AnyArray& offsets);

/// How many ids the connectivity of these cells has to hold.
Id connectivity_size(const Cells& cells);

/// Completes laid-out cells. Throws Error if they need another number of ids.
Cells with_connectivity(Cells cells, const AnyArray& connectivity);

/// One set of cells after another, with `shifts[part]` added to each one's point ids, which must be
/// valid and end up below `point_count`.
Cells concatenate(std::vector<Cells> parts, std::span<const Id> shifts, Id point_count);

/// The cells of a surface from those of its four lists.
Cells surface_cells(const std::array<Cells, 4>& parts);

/// From faces that cells may share: `faces` lists the points of each, `cells` the faces of each.
/// Throws Error if they do not fit together.
PolyhedronFaces gather_faces(const IdLists& faces, const IdLists& cells);

/// Collects faces cell by cell from VTK's older form, in which a polyhedron is its number of faces,
/// then for each face its number of points and their ids.
class FaceStreamReader {
 public:
  /// Returns how many of the numbers belong to this cell. Throws Error if there are too few.
  std::size_t add_polyhedron(std::span<const Id> stream);
  void add_other_cell() { first_face_.push_back(first_face_.back()); }
  PolyhedronFaces faces() const;

 private:
  std::vector<Id> first_face_{0};
  std::vector<Id> first_point_{0};
  std::vector<Id> point_ids_;
};

/// The polyhedra in that older form: a list for each cell, empty for other shapes.
IdLists face_streams(const PolyhedronFaces& faces);

/// 0, step, 2 step and so on: `count` ids.
AnyArray multiples(Id step, Id count, ValueType type);

bool has_cell_of(const Cells& cells, CellType type);

/// These two spell out what uniform cells leave implied.
IdLists point_lists(const Cells& cells);
Array<std::uint8_t> types_of(const Cells& cells);

/// The four lists of a surface's cells.
std::array<IdLists, 4> surface_lists(const Cells& cells);

}  // namespace sluice
