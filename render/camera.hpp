#pragma once

#include <sluice/dataflow/node_type.hpp>
#include <sluice/filters/common/vector.hpp>

#include <array>

namespace sluice::render {

inline double length_of(const Vector& vector) {
  return std::hypot(vector.x, vector.y, vector.z);
}

inline Vector to_vector(const std::array<double, 3>& xyz) {
  return {xyz[0], xyz[1], xyz[2]};
}

/// A box along the axes.
struct Box {
  std::array<Extremes, 3> axes;

  bool empty() const { return axes[0].empty() || axes[1].empty() || axes[2].empty(); }
  void include(const Box& other);
  /// By that share of its diagonal, on every side.
  Box grown(double share) const;
  /// Bit 0 of `index` picks the high x, bit 1 the high y and bit 2 the high z.
  Vector corner(int index) const;
  std::vector<Vector> corners() const;
  Vector centre() const { return (corner(0) + corner(7)) * 0.5; }
  double diagonal() const { return length_of(corner(7) - corner(0)); }
  /// How far the box reaches along a unit vector, from `origin`.
  Extremes reach(const Vector& origin, const Vector& direction) const;
  /// The axis along which it has next to no thickness, if any.
  std::optional<int> flat_axis() const;
};

/// A place in a picture, from its centre, rightward and upward, in halves of its height.
struct Spot {
  double x = 0;
  double y = 0;
};

/// A parallel projection shows the plane of the focus at the same size as a perspective one does.
struct Camera {
  static constexpr double degrees_of_view = 30;

  Vector position{0, 0, 1};
  Vector focus;
  Vector up{0, 1, 0};
  bool is_parallel = false;

  Vector forward() const { return normalized(focus - position, {0, 0, -1}); }
  Vector right() const { return normalized(cross(forward(), up), {1, 0, 0}); }
  Vector upward() const { return cross(right(), forward()); }
  /// Half the height that is in view at the focus.
  double half_height() const;

  /// No value for a point behind the camera.
  std::optional<Spot> project(const Vector& point) const;
  /// What a move in the picture amounts to at the focus.
  Vector displacement(Spot move) const;

  /// These three make the scene follow a pointer.
  void orbit(Spot move);
  void pan(Spot move);
  void zoom(double factor, Spot fixed = {});
  /// Turns the scene clockwise in the picture.
  void roll(double degrees);

  /// Looks from the side that `direction` points to, with z or else y upward.
  void look_from(const Vector& direction);
  /// Moves so that the points fill a picture of that width over height.
  void frame(const std::vector<Vector>& points, double aspect);
};

/// Flat data is seen face on, and other data from a corner.
Vector best_side(const Box& box);
inline constexpr Vector corner_side{1, -1.5, 0.95};

}  // namespace sluice::render
