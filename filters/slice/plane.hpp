#pragma once

#include <sluice/data/dataset.hpp>
#include <sluice/filters/common/vector.hpp>

namespace sluice {

inline Vector as_vector(const std::array<double, 3>& xyz) {
  return {xyz[0], xyz[1], xyz[2]};
}

/// The height of a dataset's points above a plane, in units of its normal. A point that is off the
/// plane by rounding alone, as the float32 0.1 is off x = 0.1, lies on it; else a cut along a layer
/// of points would leave slivers.
class Plane {
 public:
  /// The plane on which dot(normal, position) equals `level`.
  Plane(const Vector& normal, double level, const Geometry& geometry);

  SLUICE_FUNCTION const Vector& normal() const { return normal_; }
  SLUICE_FUNCTION double level() const { return level_; }

  /// The same for a grid's point as for its copy in a mesh, which may be rounded.
  SLUICE_FUNCTION double height(Vector position) const {
    if (is_single_) {
      position = {static_cast<float>(position.x), static_cast<float>(position.y),
                  static_cast<float>(position.z)};
    }
    const double exact = exact_height(position);
    return std::abs(exact) <= rounding(position) && std::abs(exact) < HUGE_VAL ? 0 : exact;
  }

  SLUICE_FUNCTION double exact_height(const Vector& position) const {
    return dot(normal_, position) - level_;
  }

  SLUICE_FUNCTION double rounding(const Vector& position) const {
    return least_rounding_ +
           epsilon_ * (std::abs(normal_.x * position.x) + std::abs(normal_.y * position.y) +
                       std::abs(normal_.z * position.z));
  }

 private:
  Vector normal_;
  double level_;
  bool is_single_;
  double epsilon_;
  double least_rounding_ = 0;
};

/// Throws UsageError unless the three numbers of the parameter `name` are finite.
void check_position(const std::array<double, 3>& xyz, std::string_view name);
/// The same, and unless one of them is not 0.
void check_direction(const std::array<double, 3>& xyz, std::string_view name);

/// A normal scaled by a power of two, which spoils no tie, to a length near 1.
Vector well_scaled(const std::array<double, 3>& normal);

/// The least and greatest x, y and z of some points, and then their heights along a normal.
struct Reach {
  std::array<double, 4> min{HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL};
  std::array<double, 4> max{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

  SLUICE_FUNCTION static Reach of(const Vector& position, const Vector& normal) {
    const std::array<double, 4> values{position.x, position.y, position.z, dot(normal, position)};
    return std::abs(values[3]) < HUGE_VAL ? Reach{values, values} : Reach{};
  }

  SLUICE_FUNCTION Reach operator+(const Reach& other) const {
    Reach both;
    for (int i = 0; i < 4; ++i) {
      both.min[i] = other.min[i] < min[i] ? other.min[i] : min[i];
      both.max[i] = other.max[i] > max[i] ? other.max[i] : max[i];
    }
    return both;
  }

  bool empty() const { return min[0] > max[0]; }
  /// The origin if there are no points.
  std::array<double, 3> centre() const;
};

/// As in "the data lies between 0,0,0 and 1,1,2".
std::string describe(const Reach& reach);

/// Of the points that are finite.
Reach reach_of(const Dataset& dataset, const Vector& normal, const Device& device);

}  // namespace sluice
