#include <sluice/algorithms/for_each.hpp>
#include <sluice/filters/contour/grid_normals.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Turns differences along three vectors into a gradient. The vectors of flat axes are made up.
SLUICE_FUNCTION std::array<Vector, 3> dual_basis(std::array<Vector, 3> steps, int dimension) {
  if (dimension == 1) return {steps[0] * (1 / dot(steps[0], steps[0]))};
  if (dimension == 2) steps[2] = cross(steps[0], steps[1]);
  const double scale = 1 / dot(steps[0], cross(steps[1], steps[2]));
  return {cross(steps[1], steps[2]) * scale, cross(steps[2], steps[0]) * scale,
          cross(steps[0], steps[1]) * scale};
}

/// Central differences, and one-sided ones at the boundary.
class Gradients {
 public:
  Gradients(const Lattice& lattice, const GridPoints::View& points, const Heights& heights)
      : lattice_(lattice),
        points_(points),
        heights_(heights),
        of_image_(dual_basis(points.image_steps(), lattice.dimension())) {}

  /// Whether an image has points all around this one and those next after it.
  SLUICE_FUNCTION bool is_well_inside_image(const std::array<Id, 3>& index) const {
    bool is_inside = points_.is_image();
    for (int axis = 0; axis < 3; ++axis)
      is_inside &= index[axis] > 0 && index[axis] + 2 < lattice_.size()[axis];
    return is_inside;
  }

  /// The weighted sum of two gradients there, up to a factor, with no test for the boundary.
  SLUICE_FUNCTION Vector between(Stencils::Term from, Stencils::Term to) const {
    const auto rise = [&](Id stride) {
      return heights_.rise_around(from.point, stride) * from.weight +
             heights_.rise_around(to.point, stride) * to.weight;
    };
    const auto& size = lattice_.size();
    return of_image_[0] * rise(1) + of_image_[1] * rise(size[0]) +
           of_image_[2] * rise(size[0] * size[1]);
  }

  SLUICE_FUNCTION Vector at(const std::array<Id, 3>& index, Id point) const {
    std::array<double, 3> rises{};
    std::array<Vector, 3> steps;
    Id stride = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const Id back = index[axis] > 0 ? 1 : 0;
      const Id ahead = index[axis] + 1 < lattice_.size()[axis] ? 1 : 0;
      const double share = back + ahead == 2 ? 0.5 : 1;
      rises[axis] = (heights_[point + ahead * stride] - heights_[point - back * stride]) * share;
      stride *= lattice_.size()[axis];
      if (points_.is_image()) continue;
      std::array<Id, 3> before = index;
      std::array<Id, 3> after = index;
      before[axis] -= back;
      after[axis] += ahead;
      steps[axis] =
          (points_.position(lattice_, after) - points_.position(lattice_, before)) * share;
    }
    const auto along = [&](const std::array<Vector, 3>& dual) {
      return dual[0] * rises[0] + dual[1] * rises[1] + dual[2] * rises[2];
    };
    return points_.is_image() ? along(of_image_) : along(dual_basis(steps, lattice_.dimension()));
  }

 private:
  Lattice lattice_;
  GridPoints::View points_;
  Heights heights_;
  std::array<Vector, 3> of_image_;
};

}  // namespace

AnyArray grid_normals(const Lattice& lattice, const GridPoints& grid_points, const Heights& heights,
                      const Stencils& stencils) {
  AnyArray normals(ValueType::float32, 3 * stencils.count());
  const GridPoints::View points = read(grid_points);
  const Gradients gradients(lattice, points, heights);
  const Divider by_row(lattice.size()[0]);
  const Divider by_slab(lattice.size()[1]);
  constexpr Id points_ahead = 16;
  const Id last = stencils.count() - 1;
  const Id slab = lattice.size()[0] * lattice.size()[1];
  const Stencils::Term* terms = read(stencils.terms);
  const PointWriter out(normals, this_device());
  for_each({"normals", 512}, stencils.count(), [=] SLUICE_WORKLET(Id point) {
    const auto index_of = [&](Id id) {
      const auto [row, i] = by_row(id);
      const auto [k, j] = by_slab(row);
      return std::array{i, j, k};
    };
    const Stencils::Term from = terms[2 * point];
    const Stencils::Term to = terms[2 * point + 1];
    const std::array start = index_of(from.point);
    heights.prefetch(terms[2 * std::min(point + points_ahead, last) + 1].point + slab);
    const Vector gradient = gradients.is_well_inside_image(start)
                                ? gradients.between(from, to)
                                : gradients.at(start, from.point) * from.weight +
                                      gradients.at(index_of(to.point), to.point) * to.weight;
    Vector normal = normalized(gradient * -1);
    // Beside a NaN, or at a saddle, the gradient has no direction, but the edge has.
    if (dot(normal, normal) == 0) {
      const Vector edge =
          points.position(lattice, index_of(to.point)) - points.position(lattice, start);
      normal = normalized(edge * (heights[from.point] - heights[to.point]), {0, 0, 1});
    }
    out.set(point, normal);
  });
  return normals;
}

}  // namespace sluice::SLUICE_DEVICE
