#pragma once

// The sizes of polyhedra and of cells of any type, in the manner of linear_cells.hpp.

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/data/dataset.hpp>
#include <sluice/filters/measure/curved_cell.hpp>

namespace sluice::measuring {

/// Cuts a polyhedron, convex or not, into signed tetrahedra: one for each side of each face, with
/// the mean of the face's points and that of the cell's.
struct PolyhedraView {
  const Id* first_face;
  const Id* first_point;
  const Id* point_ids;
  /// The faces that are listed the other way round than the first of their cell.
  const Word* turned;

  SLUICE_FUNCTION CellSize measure(const Cell& cell, const PointReader& points,
                                   const Tally& tally) const {
    const Vector centre = mean_of(cell.size(), [&](Id n) { return points[cell[n]]; });
    const double volume = add_up(cell.id(), centre, points, [](Id, double) {});
    if (tally.has_point_fields()) {
      add_up(cell.id(), centre, points, [&](Id point, double weight) {
        tally.add_point(3, point, volume < 0 ? -weight : weight);
      });
      const double share = std::abs(volume) / static_cast<double>(4 * cell.size());
      for (Id n = 0; n < cell.size(); ++n) tally.add_point(3, cell[n], share);
    }
    return {3, std::abs(volume)};
  }

  template <class Position>
  SLUICE_FUNCTION static Vector mean_of(Id count, const Position& position) {
    const Vector origin = position(0);
    Vector sum;
    for (Id n = 1; n < count; ++n) sum = sum + (position(n) - origin);
    return origin + sum * (1 / static_cast<double>(count));
  }

  /// The signed volume. `share(point, weight)` gets the three quarters of it that lie on the faces.
  template <class Share>
  SLUICE_FUNCTION double add_up(Id cell, const Vector& centre, const PointReader& points,
                                const Share& share) const {
    double volume = 0;
    for (Id face = first_face[cell]; face < first_face[cell + 1]; ++face) {
      const Id* ids = point_ids + first_point[face];
      const Id size = first_point[face + 1] - first_point[face];
      if (size < 3) continue;
      const auto offset = [&](Id n) { return points[ids[n < size ? n : 0]] - centre; };
      const Vector middle = mean_of(size, offset) * (test_bit(turned, face) ? -1.0 / 6 : 1.0 / 6);
      double before = dot(middle, cross(offset(size - 1), offset(0)));
      double of_face = 0;
      for (Id n = 0; n < size; ++n) {
        const double after = dot(middle, cross(offset(n), offset(n + 1)));
        share(ids[n], (before + after) / 4);
        of_face += after;
        before = after;
      }
      for (Id n = 0; n < size; ++n) share(ids[n], of_face / static_cast<double>(4 * size));
      volume += of_face;
    }
    return volume;
  }
};

/// What has to be worked out for a mesh's curved cells and polyhedra before they are measured.
struct IrregularCells {
  struct View {
    QuadratureTable::View quadrature;
    const Id* rule_of_cell;
    PolyhedraView polyhedra;
  };

  QuadratureTable quadrature;
  /// Empty if all cells have the first.
  Array<Id> rule_of_cell;
  PolyhedronFaces faces;
  BitField turned_faces;

  View read(const Device& device) const {
    return {quadrature.read(device),
            rule_of_cell.read(device),
            {faces.first_face.read(device), faces.first_point.read(device),
             faces.point_ids.read(device), turned_faces.read(device)}};
  }
};

/// A cell of any type. Vertices hand the tally nothing.
SLUICE_FUNCTION CellSize any_cell(const Cell& cell, const IrregularCells::View& irregular,
                                  const PointReader& points, const Tally& tally) {
  const CellType type = cell.type();
  if (is_plain(type)) return plain_cell(cell, points, tally);
  if (type <= CellType::poly_vertex) return {};
  if (type <= CellType::polyline) return polyline(cell, points, tally);
  if (type == CellType::triangle_strip) return strip(cell, points, tally);
  if (type == CellType::polygon || type == CellType::quadratic_polygon)
    return polygon(cell, points, tally);
  if (type == CellType::polyhedron) return irregular.polyhedra.measure(cell, points, tally);
  if (!is_curved(type)) return prism(cell, points, tally);
  const Id rule = irregular.rule_of_cell ? irregular.rule_of_cell[cell.id()] : 0;
  return CurvedCell(cell, irregular.quadrature, rule, points).measure(tally);
}

}  // namespace sluice::measuring
