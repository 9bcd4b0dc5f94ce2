#include <sluice/filters/common/grid_points.hpp>

#include <functional>

namespace sluice {
namespace {

Array<Vector> as_vectors(const AnyArray& coordinates, int axis) {
  Array<Vector> vectors(coordinates.size());
  with_real_type(coordinates.type(), [&]<class Real>() {
    std::ranges::transform(coordinates.as<Real>().host(), vectors.write(cpu()), [&](double value) {
      return Vector{axis == 0 ? value : 0, axis == 1 ? value : 0, axis == 2 ? value : 0};
    });
  });
  return vectors;
}

std::optional<bool> mirrors(const std::array<Array<Vector>, 3>& along) {
  const auto coordinate = [](const Vector& vector) { return vector.x + vector.y + vector.z; };
  bool is_mirrored = false;
  for (const Array<Vector>& axis : along) {
    if (std::ranges::is_sorted(axis.host(), std::less{}, coordinate)) continue;
    if (!std::ranges::is_sorted(axis.host(), std::greater{}, coordinate)) return std::nullopt;
    is_mirrored = !is_mirrored;
  }
  return is_mirrored;
}

}  // namespace

GridPoints::GridPoints(const Geometry& grid) {
  const std::array axes = Lattice::axes_of(*extent_of(grid));
  if (const auto* image = std::get_if<Image>(&grid)) {
    view_.first_row_ = image->extent.first[axes[1]];
    view_.first_slab_ = image->extent.first[axes[2]];
    std::array<double, 3> to_row_zero{};
    to_row_zero[axes[1]] = static_cast<double>(-view_.first_row_);
    to_row_zero[axes[2]] = static_cast<double>(-view_.first_slab_);
    const auto [x, y, z] = image->position(to_row_zero);
    view_.origin_ = {x, y, z};
    auto& steps = view_.steps_;
    for (int axis = 0; axis < 3; ++axis) {
      const double* column = &image->direction[axes[axis]];
      steps[axis] = Vector{column[0], column[3], column[6]} * image->spacing[axes[axis]];
    }
    is_mirrored_ = dot(steps[0], cross(steps[1], steps[2])) < 0;
  } else if (const auto* rectilinear = std::get_if<RectilinearGrid>(&grid)) {
    view_.kind_ = View::Kind::rectilinear;
    for (int axis = 0; axis < 3; ++axis) {
      along_[axis] = as_vectors(rectilinear->coordinates[axes[axis]], axes[axis]);
    }
    is_mirrored_ = mirrors(along_);
  } else {
    view_.kind_ = View::Kind::curvilinear;
    points_ = std::get<CurvilinearGrid>(grid).points;
  }
}

GridPoints::View GridPoints::read(const Device& device) const {
  View view = view_;
  for (int axis = 0; axis < 3; ++axis) view.along_[axis] = along_[axis].read(device);
  view.points_ = PointReader(points_, device);
  return view;
}

}  // namespace sluice
