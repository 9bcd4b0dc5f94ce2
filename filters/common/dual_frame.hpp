#pragma once

#include <sluice/filters/common/vector.hpp>

namespace sluice {

/// The inverse of a map from one, two or three coordinates into space: each of its vectors is the
/// gradient of one coordinate, within the line, plane or space that the map's edges span.
struct DualFrame {
  std::array<Vector, 3> gradients;
  /// False if the edges are flat or missing, and the gradients then mean nothing.
  bool exists;

  /// The gradient of what changes by that much along each edge.
  SLUICE_FUNCTION Vector gradient_of(const Vector& changes) const {
    return gradients[0] * changes.x + gradients[1] * changes.y + gradients[2] * changes.z;
  }

  /// The multiples of the edges whose sum comes nearest to the offset.
  SLUICE_FUNCTION Vector coordinates_of(const Vector& offset) const {
    return {dot(gradients[0], offset), dot(gradients[1], offset), dot(gradients[2], offset)};
  }
};

/// Of the first `dimension` edges. The other gradients are 0.
SLUICE_FUNCTION DualFrame dual_frame(int dimension, const std::array<Vector, 3>& edges) {
  const Vector& a = edges[0];
  const Vector& b = edges[1];
  if (dimension < 2) return {{a * (1 / dot(a, a))}, dimension == 1 && dot(a, a) > 0};
  const Vector normal = cross(a, b);
  const Vector c = dimension == 2 ? normal : edges[2];
  const double volume = dot(normal, c);
  const double inverse = 1 / volume;
  constexpr double least_squared_sine = 1e-24;
  return {{cross(b, c) * inverse, cross(c, a) * inverse, normal * (dimension == 2 ? 0 : inverse)},
          volume * volume > least_squared_sine * dot(a, a) * dot(b, b) * dot(c, c)};
}

/// Adds a node's part to the edges, given the slopes of its weight along the three coordinates.
SLUICE_FUNCTION void add_to_edges(std::array<Vector, 3>& edges, const Vector& offset,
                                  const Vector& slopes) {
  edges[0] = edges[0] + offset * slopes.x;
  edges[1] = edges[1] + offset * slopes.y;
  edges[2] = edges[2] + offset * slopes.z;
}

}  // namespace sluice
