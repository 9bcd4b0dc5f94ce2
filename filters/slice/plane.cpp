#include <sluice/algorithms/error.hpp>
#include <sluice/filters/slice/plane_kernels.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

namespace sluice {
namespace {

/// The corners of a grid whose rows are straight.
std::vector<Vector> corners_of(const Geometry& grid) {
  std::array<std::array<double, 2>, 3> ends{};
  const auto* image = std::get_if<Image>(&grid);
  for (int axis = 0; axis < 3; ++axis) {
    if (image != nullptr) {
      ends[axis] = {0, static_cast<double>(image->extent.size[axis] - 1)};
      continue;
    }
    const AnyArray& coordinates = std::get<RectilinearGrid>(grid).coordinates[axis];
    with_real_type(coordinates.type(), [&]<class Real>() {
      const auto [min, max] = std::ranges::minmax(coordinates.as<Real>().host());
      ends[axis] = {min, max};
    });
  }
  std::vector<Vector> corners;
  for (int corner = 0; corner < 8; ++corner) {
    const std::array at{ends[0][corner & 1], ends[1][corner >> 1 & 1], ends[2][corner >> 2]};
    corners.push_back(as_vector(image != nullptr ? image->position(at) : at));
  }
  return corners;
}

}  // namespace

Plane::Plane(const Vector& normal, double level, const Geometry& geometry)
    : normal_(normal),
      level_(level),
      is_single_(point_type_of(geometry) == ValueType::float32),
      epsilon_(is_single_ ? std::numeric_limits<float>::epsilon() / 2
                          : 4 * std::numeric_limits<double>::epsilon()) {
  // An image's points are sums of rounded terms, whose error does not shrink where they cancel.
  if (const auto* image = std::get_if<Image>(&geometry)) {
    epsilon_ *= 2;
    const auto [x, y, z] = image->spacing;
    least_rounding_ = 1e-9 * std::min({std::abs(x), std::abs(y), std::abs(z)});
  }
}

void check_position(const std::array<double, 3>& xyz, std::string_view name) {
  if (!std::ranges::all_of(xyz, [](double value) { return std::isfinite(value); }))
    throw UsageError(fmt::format("{} must be finite, and {} is not", name, fmt::join(xyz, ",")));
}

void check_direction(const std::array<double, 3>& xyz, std::string_view name) {
  check_position(xyz, name);
  if (xyz == std::array<double, 3>{})
    throw UsageError(fmt::format("{} must be a direction, and 0,0,0 is none", name));
}

Vector well_scaled(const std::array<double, 3>& normal) {
  const auto [x, y, z] = normal;
  const int exponent = std::ilogb(std::max({std::abs(x), std::abs(y), std::abs(z)}));
  return {std::ldexp(x, -exponent), std::ldexp(y, -exponent), std::ldexp(z, -exponent)};
}

std::array<double, 3> Reach::centre() const {
  if (empty()) return {};
  return {min[0] / 2 + max[0] / 2, min[1] / 2 + max[1] / 2, min[2] / 2 + max[2] / 2};
}

std::string describe(const Reach& reach) {
  if (reach.empty()) return "the data has no points";
  return fmt::format("the data lies between {:.7g} and {:.7g}",
                     fmt::join(std::span(reach.min).first(3), ","),
                     fmt::join(std::span(reach.max).first(3), ","));
}

Reach reach_of(const Dataset& dataset, const Vector& normal, const Device& device) {
  if (dataset.point_count() == 0) return {};
  if (const auto* mesh = std::get_if<Mesh>(&dataset.geometry))
    return reach_on(device, mesh->points, normal);
  if (const auto* grid = std::get_if<CurvilinearGrid>(&dataset.geometry))
    return reach_on(device, grid->points, normal);
  Reach reach;
  for (const Vector& corner : corners_of(dataset.geometry))
    reach = reach + Reach::of(corner, normal);
  return reach;
}

}  // namespace sluice
