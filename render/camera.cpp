#include <sluice/render/camera.hpp>

#include <numbers>

namespace sluice::render {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

double view_slope() {
  return std::tan(Camera::degrees_of_view / 2 * radians_per_degree);
}

/// Rodrigues' formula, about a unit axis.
Vector turned(const Vector& vector, const Vector& axis, double radians) {
  return vector * std::cos(radians) + cross(axis, vector) * std::sin(radians) +
         axis * (dot(axis, vector) * (1 - std::cos(radians)));
}

}  // namespace

void Box::include(const Box& other) {
  if (other.empty()) return;
  for (int axis = 0; axis < 3; ++axis) axes[axis].include(other.axes[axis]);
}

Vector Box::corner(int index) const {
  const auto along = [&](int axis) {
    return static_cast<double>((index >> axis & 1) != 0 ? axes[axis].max : axes[axis].min);
  };
  return {along(0), along(1), along(2)};
}

Box Box::grown(double share) const {
  Box box = *this;
  const double margin = empty() ? 0 : share * diagonal();
  for (Extremes& axis : box.axes) axis = {axis.min - margin, axis.max + margin};
  return box;
}

std::vector<Vector> Box::corners() const {
  std::vector<Vector> points;
  for (int index = 0; index < 8 && !empty(); ++index) points.push_back(corner(index));
  return points;
}

Extremes Box::reach(const Vector& origin, const Vector& direction) const {
  Extremes distances;
  for (const Vector& point : corners()) {
    const double distance = dot(point - origin, direction);
    distances.include({distance, distance});
  }
  return distances;
}

std::optional<int> Box::flat_axis() const {
  const auto width = [&](int axis) { return axes[axis % 3].max - axes[axis % 3].min; };
  for (const int axis : {2, 1, 0}) {
    if (width(axis) <= 0.02 * std::min(width(axis + 1), width(axis + 2))) return axis;
  }
  return std::nullopt;
}

double Camera::half_height() const {
  return length_of(focus - position) * view_slope();
}

std::optional<Spot> Camera::project(const Vector& point) const {
  const Vector offset = point - position;
  const double half = is_parallel ? half_height() : dot(offset, forward()) * view_slope();
  if (!(half > 1e-3 * half_height())) return std::nullopt;
  return Spot{dot(offset, right()) / half, dot(offset, upward()) / half};
}

Vector Camera::displacement(Spot move) const {
  return (right() * move.x + upward() * move.y) * half_height();
}

void Camera::orbit(Spot move) {
  constexpr double radians_per_half_height = 2;
  const Vector axis = normalized(right() * move.y - upward() * move.x, upward());
  const double radians = std::hypot(move.x, move.y) * radians_per_half_height;
  up = turned(upward(), axis, radians);
  position = focus + turned(position - focus, axis, radians);
}

void Camera::pan(Spot move) {
  const Vector shift = displacement(move);
  position = position - shift;
  focus = focus - shift;
}

void Camera::zoom(double factor, Spot fixed) {
  // Any closer, and the position would round to the focus.
  if (factor > 1 && length_of(position - focus) < 1e-11 * length_of(focus)) return;
  const Vector pivot = focus + displacement(fixed);
  position = pivot + (position - pivot) * (1 / factor);
  focus = pivot + (focus - pivot) * (1 / factor);
}

void Camera::roll(double degrees) {
  up = turned(upward(), forward(), -degrees * radians_per_degree);
}

void Camera::look_from(const Vector& direction) {
  position = focus + normalized(direction) * length_of(position - focus);
  up = direction.x == 0 && direction.y == 0 ? Vector{0, 1, 0} : Vector{0, 0, 1};
}

void Camera::frame(const std::vector<Vector>& points, double aspect) {
  Box box;
  for (const auto& [x, y, z] : points) box.include({{Extremes{x, x}, {y, y}, {z, z}}});
  if (box.empty()) return;
  // The sides leave room for a legend.
  const double half_width = std::max(0.6 * aspect, aspect - 0.3) * view_slope();
  const double half_tall = 0.85 * view_slope();
  const Vector ahead = forward();
  const std::array sides{std::pair(right(), half_width), std::pair(upward(), half_tall)};
  double distance = box.diagonal() > 0 ? 0.6 * box.diagonal() : 1;
  focus = box.centre();
  for (const auto& [side, slope] : sides) {
    // Where the two planes that bound the view, once they touch the points, pass the centre.
    Extremes planes;
    for (const Vector& point : points) {
      const double across = dot(point - box.centre(), side);
      const double widening = is_parallel ? 0 : slope * dot(point - box.centre(), ahead);
      planes.include({across + widening, across - widening});
    }
    focus = focus + side * static_cast<double>((planes.min + planes.max) / 2);
    distance = std::max(distance, static_cast<double>(planes.max - planes.min) / (2 * slope));
  }
  position = focus - ahead * distance;
}

Vector best_side(const Box& box) {
  constexpr std::array<Vector, 3> faces{{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}};
  const std::optional<int> flat = box.flat_axis();
  return flat ? faces[*flat] : corner_side;
}

}  // namespace sluice::render
