#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/common/vector.hpp>
#include <sluice/filters/warp.hpp>

namespace sluice {

struct Displacement {
  /// Vectors, or scalars.
  Field field;
  double factor = 1;
  /// The directions for scalars: a field, or else one for all.
  std::optional<Field> normals;
  Vector normal{0, 0, 1};
};

inline constexpr DeviceFunction<Geometry(const Geometry&, const Displacement&)> warp_on{"warp"};

}  // namespace sluice
