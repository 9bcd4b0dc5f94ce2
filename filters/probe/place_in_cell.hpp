#pragma once

// Where in a cell a position lies, and the weights of the cell's points there.

#include <sluice/algorithms/hints.hpp>
#include <sluice/filters/common/cell_bases.hpp>
#include <sluice/filters/common/dual_frame.hpp>
#include <sluice/filters/common/irregular_cell.hpp>

namespace sluice {

struct PlaceInCell {
  /// The distance from the position to the place, which is within the cell.
  double miss = HUGE_VAL;
  /// In the unit cell.
  Vector at;
  /// Of a chain. In an irregular cell, the face and the corner whose simplex it is in.
  Id part = 0;
  Id corner = 0;
};

SLUICE_FUNCTION double length_of(const Vector& vector) {
  return std::sqrt(dot(vector, vector));
}

SLUICE_FUNCTION Vector along_edges(const std::array<Vector, 3>& edges, const Vector& multiples) {
  return edges[0] * multiples.x + edges[1] * multiples.y + edges[2] * multiples.z;
}

SLUICE_FUNCTION Vector clamped(const Vector& at, double low, double high) {
  const auto within = [=](double value) { return std::min(std::max(low, value), high); };
  return {within(at.x), within(at.y), within(at.z)};
}

SLUICE_FUNCTION Vector within_unit_cell(const Vector& place, int simplex_axes) {
  const Vector at = clamped(place, 0, 1);
  const double sum = at.x + at.y + (simplex_axes == 3 ? at.z : 0);
  if (simplex_axes == 0 || sum <= 1) return at;
  return {at.x / sum, at.y / sum, simplex_axes == 3 ? at.z / sum : at.z};
}

/// The polynomials of a basis at one place. Each is a product of one factor per axis, and in a
/// simplex one more for what the axes leave of 1.
class LatticePolynomials {
 public:
  struct Value {
    double value;
    Vector slopes;
  };

  SLUICE_FUNCTION LatticePolynomials(const CellBasis& basis, const Vector& at)
      : degree_(basis.degree), simplex_axes_(basis.simplex_axes) {
    fill_axis(0, at.x, basis.dimension);
    fill_axis(1, at.y, basis.dimension);
    fill_axis(2, at.z, basis.dimension);
    if (simplex_axes_ > 0) rise(1 - at.x - at.y - (simplex_axes_ == 3 ? at.z : 0), factors_[3]);
  }

  SLUICE_FUNCTION Value operator[](const CellBasis::Term& term) const {
    const auto [i, j, k] = term.steps;
    const Factor a = factors_[0][i];
    const Factor b = factors_[1][j];
    const Factor c{factors_[2][k].value * term.weight, factors_[2][k].slope * term.weight};
    const double ab = a.value * b.value;
    const Value product{ab * c.value,
                        {a.slope * b.value * c.value, a.value * b.slope * c.value, ab * c.slope}};
    if (simplex_axes_ == 0) return product;
    const Factor rest = factors_[3][degree_ - i - j - (simplex_axes_ == 3 ? k : 0)];
    const double fall = product.value * rest.slope;
    return {product.value * rest.value,
            product.slopes * rest.value - Vector{fall, fall, simplex_axes_ == 3 ? fall : 0}};
  }

 private:
  struct Factor {
    double value;
    double slope;
  };

  /// The nth is 1 at x = n / degree, and 0 at the steps before that.
  SLUICE_FUNCTION void rise(double x, Factor* factors) const {
    factors[0] = {1, 0};
    factors[1] = {x * degree_, static_cast<double>(degree_)};
    for (int n = 1; n < degree_; ++n) {
      const double scale = 1.0 / (n + 1);
      const double next = (x * degree_ - n) * scale;
      factors[n + 1] = {factors[n].value * next,
                        factors[n].slope * next + factors[n].value * degree_ * scale};
    }
  }

  SLUICE_FUNCTION void fill_axis(int axis, double x, int dimension) {
    Factor* factors = factors_[axis];
    factors[0] = {1, 0};
    if (axis >= dimension) return;
    rise(x, factors);
    if (axis < simplex_axes_) return;
    Factor* falling = factors_[3];
    rise(1 - x, falling);
    for (int n = 0; n <= degree_; ++n) {
      keep_loop_scalar();
      const Factor up = factors[n];
      const Factor down = falling[degree_ - n];
      factors[n] = {up.value * down.value, up.slope * down.value - up.value * down.slope};
    }
  }

  int degree_;
  int simplex_axes_;
  Factor factors_[4][CellBasis::highest_degree + 1];
};

struct CellInterpolation {
  CellBases::View bases;
  PointReader points;
  IrregularFaces faces;

  SLUICE_FUNCTION PlaceInCell locate(const CellBasis& basis, const Cell& cell,
                                     const Vector& position) const {
    if (basis.kind == CellBasis::Kind::irregular) return in_irregular(basis, cell, position);
    PlaceInCell best;
    for (Id part = 0; basis.part_size > 0 && part + basis.part_size <= cell.size(); ++part) {
      const PlaceInCell place = basis.is_affine ? in_simplex(basis, cell, part, position)
                                                : by_newton(basis, cell, position);
      if (place.miss < best.miss) best = place;
    }
    return best;
  }

  /// Calls `visit(Id point, double weight)`; in an irregular cell, more than once for a point.
  template <class Visit>
  SLUICE_FUNCTION void for_each_weight(const CellBasis& basis, const Cell& cell,
                                       const PlaceInCell& place, const Visit& visit) const {
    if (basis.kind == CellBasis::Kind::irregular) return fan_weights(cell, place, visit);
    for_each_function(basis, place.at,
                      [&](int node, const LatticePolynomials::Value& weight)
                          SLUICE_INLINED { visit(cell[place.part + node], weight.value); });
  }

 private:
  /// Calls `visit(int node, Value)` with each node's shape function at a place.
  template <class Visit>
  SLUICE_FUNCTION void for_each_function(const CellBasis& basis, const Vector& at,
                                         const Visit& visit) const {
    const LatticePolynomials polynomials(basis, at);
    const CellBasis::Term* term = bases.terms + basis.first_term;
    for (const CellBasis::Term* end = term + basis.term_count; term < end;) {
      const int node = term->node;
      LatticePolynomials::Value sum = polynomials[*term];
      for (++term; term < end && term->node == node; ++term) {
        const auto [value, slopes] = polynomials[*term];
        sum = {sum.value + value, sum.slopes + slopes};
      }
      visit(node, sum);
    }
  }

  SLUICE_FUNCTION PlaceInCell in_simplex(const CellBasis& basis, const Cell& cell, Id part,
                                         const Vector& position) const {
    const int dimension = basis.dimension;
    const Vector first = points[cell[part]];
    const auto edge = [&](int to) {
      return to <= dimension ? points[cell[part + to]] - first : Vector{};
    };
    const std::array edges{edge(1), edge(2), edge(3)};
    const DualFrame frame = dual_frame(dimension, edges);
    if (!frame.exists && dimension > 0) return {};
    const Vector offset = position - first;
    const Vector at = dimension > 0 ? within_unit_cell(frame.coordinates_of(offset), 3) : Vector{};
    return {length_of(offset - along_edges(edges, at)), at, part};
  }

  /// On a curve or a surface, the steps lead to the place nearest the position.
  SLUICE_OUT_OF_LINE PlaceInCell by_newton(const CellBasis& basis, const Cell& cell,
                                           const Vector& position) const {
    constexpr int most_steps = 24;
    // The error after a step is about its square.
    constexpr double small_step = 1e-7;
    Vector at = basis.centre;
    for (int steps = 0, escapes = 0;; ++steps) {
      const bool gives_up = steps >= most_steps || escapes > 2;
      if (gives_up) at = within_unit_cell(at, basis.simplex_axes);
      Vector error;
      std::array<Vector, 3> edges{};
      for_each_function(basis, at,
                        [&](int node, const LatticePolynomials::Value& weight) SLUICE_INLINED {
                          const Vector offset = points[cell[node]] - position;
                          error = error + offset * weight.value;
                          add_to_edges(edges, offset, weight.slopes);
                        });
      if (gives_up) return {length_of(error), at};
      const DualFrame frame = dual_frame(basis.dimension, edges);
      if (!frame.exists) {
        steps = most_steps;
        continue;
      }
      const Vector step = frame.coordinates_of(error);
      if (dot(step, step) < small_step * small_step) {
        const Vector within = within_unit_cell(at - step, basis.simplex_axes);
        return {length_of(error + along_edges(edges, within - at)), within};
      }
      // Far outside the cell its polynomials may fold over.
      const Vector next = at - step;
      at = clamped(next, -0.5, 1.5);
      escapes += dot(at - next, at - next) > 0 ? 1 : 0;
    }
  }

  SLUICE_FUNCTION Vector face_centre(const Cell& cell, Id face, const Vector& origin) const {
    const Id size = faces.size(cell, face);
    Vector sum;
    for (Id n = 0; n < size; ++n) sum = sum + (points[faces.point(cell, face, n)] - origin);
    return sum * (1 / static_cast<double>(size));
  }

  /// The cell is a fan of simplices from its centre to each side of each face, and in a solid to
  /// the face's centre. Where it is concave they overlap and stick out, so a position is inside if
  /// an odd number of them hold it. It is nudged for that count, which keeps it off their common
  /// faces.
  SLUICE_OUT_OF_LINE PlaceInCell in_irregular(const CellBasis& basis, const Cell& cell,
                                              const Vector& position) const {
    const bool is_solid = basis.dimension == 3;
    const Vector centre = centre_of(cell, points);
    const Vector offset = position - centre;
    const Vector nudged =
        offset + Vector{0.31, 0.53, 0.79} * (1e-10 * length_of(points[cell[0]] - centre));
    PlaceInCell in_fan;
    PlaceInCell on_boundary;
    bool is_inside = false;
    for (Id face = 0, face_count = faces.count(cell); face < face_count; ++face) {
      const Id size = faces.size(cell, face);
      if (size < 3) continue;
      std::array<Vector, 3> edges{Vector{}, points[faces.point(cell, face, size - 1)] - centre,
                                  is_solid ? face_centre(cell, face, centre) : Vector{}};
      for (Id corner = 0; corner < size; ++corner) {
        edges[0] = edges[1];
        edges[1] = points[faces.point(cell, face, corner)] - centre;
        const DualFrame frame = dual_frame(basis.dimension, edges);
        if (!frame.exists) continue;
        const Vector test = frame.coordinates_of(nudged);
        is_inside ^= test.x >= 0 && test.y >= 0 && test.z >= 0 && test.x + test.y + test.z <= 1;
        const auto consider = [&](PlaceInCell& best, const Vector& at) {
          const double miss = length_of(offset - along_edges(edges, at));
          if (miss < best.miss) best = {miss, at, face, corner};
        };
        const Vector at = within_unit_cell(frame.coordinates_of(offset), 3);
        consider(in_fan, at);
        consider(on_boundary, at * (1 / (at.x + at.y + at.z)));
      }
    }
    return is_inside ? in_fan : on_boundary;
  }

  template <class Visit>
  SLUICE_FUNCTION void fan_weights(const Cell& cell, const PlaceInCell& place,
                                   const Visit& visit) const {
    const auto [of_previous, of_corner, of_face] = place.at;
    const Id size = faces.size(cell, place.part);
    const Id previous = (place.corner + size - 1) % size;
    for (Id n = 0; n < size; ++n) {
      const double own = n == place.corner ? of_corner : n == previous ? of_previous : 0;
      visit(faces.point(cell, place.part, n), own + of_face / static_cast<double>(size));
    }
    const double of_each =
        (1 - of_previous - of_corner - of_face) / static_cast<double>(cell.size());
    for (Id node = 0; node < cell.size(); ++node) visit(cell[node], of_each);
  }
};

}  // namespace sluice
