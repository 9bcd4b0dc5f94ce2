#pragma once

#include <sluice/algorithms/array.hpp>
#include <sluice/data/cells.hpp>

#include <array>
#include <optional>
#include <variant>

namespace sluice {

/// The indices of a grid's points, which are numbered with i running fastest.
struct Extent {
  /// The number of points along each axis; 1 along an axis in which the grid is flat.
  std::array<Id, 3> size{};
  /// The index of the first point.
  std::array<Id, 3> first{};

  Id point_count() const { return size[0] * size[1] * size[2]; }
  /// As in VTK, a grid of a single point has one cell, a vertex.
  Id cell_count() const;
  /// The number of axes along which there is more than one point.
  int dimension() const;

  bool operator==(const Extent&) const = default;
};

/// The point of index (i, j, k) lies at origin + direction * (spacing * (i, j, k)).
struct Image {
  Extent extent;
  std::array<double, 3> origin{0, 0, 0};
  std::array<double, 3> spacing{1, 1, 1};
  /// Row after row.
  std::array<double, 9> direction{1, 0, 0, 0, 1, 0, 0, 0, 1};
  /// In a piece of a larger image, the extent of that one, whose type of points the piece takes.
  std::optional<Extent> whole;

  /// The position of the point that is `steps` from the first along each axis.
  std::array<double, 3> position(const std::array<double, 3>& steps) const;
  /// float32, unless that would not resolve a thousandth of a cell.
  ValueType point_type() const;
};

struct RectilinearGrid {
  Extent extent;
  /// The positions along each axis: all three float32, or all three float64.
  std::array<AnyArray, 3> coordinates;
};

struct CurvilinearGrid {
  Extent extent;
  /// x, y and z of point after point, as float32 or float64.
  AnyArray points;
};

/// Points with explicit cells, or a cloud of points with none.
struct Mesh {
  /// x, y and z of point after point, as float32 or float64.
  AnyArray points;
  Cells cells;
  /// Whether this is what VTK calls polydata rather than an unstructured grid. Its cells are then
  /// vertices, lines, polygons and strips, in that order.
  bool is_surface = false;
};

using Geometry = std::variant<Mesh, Image, RectilinearGrid, CurvilinearGrid>;

/// Null for a Mesh.
const Extent* extent_of(const Geometry& geometry);

/// The type of the explicit points that filters make from this geometry.
ValueType point_type_of(const Geometry& geometry);

/// Vertex, line, pixel or voxel; quad and hexahedron in a curvilinear grid.
CellType cell_type_of_grid(const Geometry& grid);

}  // namespace sluice
