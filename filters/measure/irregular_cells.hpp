#pragma once

// The sizes of curved cells and polyhedra, in the manner of linear_cells.hpp.

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/data/dataset.hpp>
#include <sluice/filters/measure/linear_cells.hpp>
#include <sluice/filters/measure/quadrature.hpp>

namespace sluice::measuring {

class CurvedCell {
 public:
  SLUICE_FUNCTION CurvedCell(const Cell& cell, const QuadratureTable::View& table, Id rule,
                             const PointReader& points)
      : cell_(cell), table_(table), rule_(table.rules[rule]), points_(points) {}

  SLUICE_FUNCTION CellSize measure(const Tally& tally) const {
    // A point's weight is a sum over Gauss points, which is made for this many groups at a time.
    constexpr int batch = 8;
    CellSize size{rule_.dimension};
    for (int first = 0; first < rule_.group_count; first += batch) {
      const int count = std::min(int{batch}, rule_.group_count - first);
      std::array<Numbers, batch> sizes;
      for (int group = 0; group < count; ++group) sizes[group] = sizes_at(first + group, size);
      for (Id node = 0; node < cell_.size() && tally.has_point_fields(); ++node) {
        Numbers sums{};
        for (int group = 0; group < count; ++group) {
          const Numbers& values = samples_of(first + group)[node].values;
          for (int lane = 0; lane < lanes; ++lane) sums[lane] += values[lane] * sizes[group][lane];
        }
        tally.add_point(rule_.dimension, cell_[node], (sums[0] + sums[2]) + (sums[1] + sums[3]));
      }
    }
    return size;
  }

 private:
  using Numbers = QuadratureTable::Numbers;
  static constexpr int lanes = QuadratureTable::group_size;

  SLUICE_FUNCTION const QuadratureTable::Samples* samples_of(int group) const {
    return table_.samples + rule_.first_samples + group * cell_.size();
  }

  /// The size that each Gauss point of a group stands for, which is also added to `whole`.
  SLUICE_FUNCTION Numbers sizes_at(int group, CellSize& whole) const {
    const QuadratureTable::Samples* samples = samples_of(group);
    const Vector origin = points_[cell_[0]];
    std::array<Numbers, 3> x{};
    std::array<Numbers, 3> y{};
    std::array<Numbers, 3> z{};
    for (Id node = 1; node < cell_.size(); ++node) {
      const Vector offset = points_[cell_[node]] - origin;
      for (int axis = 0; axis < 3; ++axis) {
        for (int lane = 0; lane < lanes; ++lane) {
          const double slope = samples[node].slopes[axis][lane];
          x[axis][lane] += offset.x * slope;
          y[axis][lane] += offset.y * slope;
          z[axis][lane] += offset.z * slope;
        }
      }
    }

    Numbers sizes;
    for (int lane = 0; lane < lanes; ++lane) {
      const auto tangent = [&](int axis) SLUICE_INLINED {
        return Vector{x[axis][lane], y[axis][lane], z[axis][lane]};
      };
      const double weight = table_.weights[rule_.first_group + group][lane];
      const Vector normal = cross(tangent(0), tangent(1));
      sizes[lane] = weight * (rule_.dimension == 3   ? std::abs(dot(normal, tangent(2)))
                              : rule_.dimension == 2 ? length_of(normal)
                                                     : length_of(tangent(0)));
      whole.size += sizes[lane];
      if (rule_.dimension == 2) whole.cone += weight * dot(origin + tangent(2), normal) / 3;
    }
    return sizes;
  }

  const Cell& cell_;
  const QuadratureTable::View& table_;
  QuadratureTable::Rule rule_;
  const PointReader& points_;
};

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
