#pragma once

// Polygons, polyhedra and many-sided prisms, which have no shape functions.

#include <sluice/data/worklets/for_each_cell.hpp>
#include <sluice/filters/common/vector.hpp>

namespace sluice {

/// The id of the nth point around a polygon. A quadratic one lists its corners first.
SLUICE_FUNCTION Id around_polygon(const Cell& polygon, Id n) {
  if (polygon.type() != CellType::quadratic_polygon) return polygon[n];
  return polygon[n / 2 + n % 2 * (polygon.size() / 2)];
}

/// The mean of its points.
SLUICE_FUNCTION Vector centre_of(const Cell& cell, const PointReader& points) {
  const Vector first = points[cell[0]];
  Vector sum;
  for (Id node = 1; node < cell.size(); ++node) sum = sum + (points[cell[node]] - first);
  return first + sum * (1 / static_cast<double>(cell.size()));
}

/// The faces of any such cell. A polygon is its own only face.
class IrregularFaces {
 public:
  IrregularFaces(const PolyhedronFaces& faces, const Device& device)
      : first_face_(faces.first_face.read(device)),
        first_point_(faces.first_point.read(device)),
        point_ids_(faces.point_ids.read(device)) {}

  SLUICE_FUNCTION Id count(const Cell& cell) const {
    if (is_prism(cell)) return cell.size() / 2 + 2;
    if (cell.type() != CellType::polyhedron) return 1;
    return first_face_[cell.id() + 1] - first_face_[cell.id()];
  }

  SLUICE_FUNCTION Id size(const Cell& cell, Id face) const {
    if (is_prism(cell)) return face < 2 ? cell.size() / 2 : 4;
    if (cell.type() != CellType::polyhedron) return cell.size();
    const Id* first = first_point_ + first_face_[cell.id()] + face;
    return first[1] - first[0];
  }

  /// The id of the nth point around a face.
  SLUICE_FUNCTION Id point(const Cell& cell, Id face, Id n) const {
    if (is_prism(cell)) {
      const Id sides = cell.size() / 2;
      if (face < 2) return cell[face * sides + n];
      return cell[(face + (n == 1 || n == 2 ? 1 : 0)) % sides + n / 2 * sides];
    }
    if (cell.type() != CellType::polyhedron) return around_polygon(cell, n);
    return point_ids_[first_point_[first_face_[cell.id()] + face] + n];
  }

 private:
  SLUICE_FUNCTION static bool is_prism(const Cell& cell) {
    return cell.type() == CellType::pentagonal_prism || cell.type() == CellType::hexagonal_prism;
  }

  const Id* first_face_;
  const Id* first_point_;
  const Id* point_ids_;
};

}  // namespace sluice
