#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/common/vector.hpp>
#include <sluice/filters/slice/plane.hpp>
#include <sluice/filters/transform.hpp>

namespace sluice {

struct AffineMap {
  /// What the three axes become.
  std::array<Vector, 3> columns{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Vector shift;

  SLUICE_FUNCTION Vector of_vector(const Vector& v) const {
    return columns[0] * v.x + columns[1] * v.y + columns[2] * v.z;
  }
  SLUICE_FUNCTION Vector of_point(const Vector& p) const { return of_vector(p) + shift; }

  /// This map, and after it the other.
  AffineMap then(const AffineMap& next) const {
    return {{next.of_vector(columns[0]), next.of_vector(columns[1]), next.of_vector(columns[2])},
            next.of_point(shift)};
  }

  bool keeps_axes() const {
    const auto& [x, y, z] = columns;
    return x.y == 0 && x.z == 0 && y.x == 0 && y.z == 0 && z.x == 0 && z.y == 0;
  }
};

/// Whether the options shift this geometry, and it has float32 points that would round for it.
bool may_need_widening(const Geometry& geometry, const TransformOptions& options);

/// The default of `widens_points`, for data of that reach.
bool needs_widening(const Reach& reach, const TransformOptions& options);

/// The geometry with explicit points of the given type.
inline constexpr DeviceFunction<Geometry(const Geometry&, ValueType, const AffineMap&)>
    transform_points_on{"transform points"};

/// A field's triples. Those of normals get unit length.
inline constexpr DeviceFunction<AnyArray(const Field&, const AffineMap&)> transform_vectors_on{
    "transform vectors"};

}  // namespace sluice
