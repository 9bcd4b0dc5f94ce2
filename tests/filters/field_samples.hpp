#pragma once

// Datasets whose fields are known functions of position.

#include <sluice/data/explicit_mesh.hpp>
#include <sluice/filters/common/vector.hpp>

#include "filters/samples.hpp"

#include <gtest/gtest.h>

namespace sluice::testing {

using Values = std::vector<double>;
using OfPosition = std::function<Values(const Vector&)>;

inline Values positions_in(const Geometry& geometry) {
  return as_doubles(explicit_points(geometry, ValueType::float64));
}

/// The function's values at position after position.
inline Values values_at(const Values& positions, const OfPosition& function) {
  Values values;
  for (std::size_t i = 0; i < positions.size(); i += 3) {
    for (const double value : function({positions[i], positions[i + 1], positions[i + 2]})) {
      values.push_back(value);
    }
  }
  return values;
}

/// With the function as the float64 point field `f`.
inline Dataset with_function(const Geometry& geometry, const OfPosition& function) {
  const auto components = static_cast<int>(function({}).size());
  return {geometry, {make_field("f", values_at(positions_in(geometry), function), components)}};
}

inline Values linear(const Vector& p) {
  return {2 * p.x - 3 * p.y + 0.5 * p.z + 7};
}

/// One of each kind of geometry, none of them along the axes but the rectilinear grid.
inline std::vector<Geometry> every_geometry(const Extent& extent) {
  const Image turned{
      {extent.size, {3, -2, 5}}, {1, 2, 3}, {0.5, -2, 1.5}, {0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1}};
  RectilinearGrid rectilinear{extent};
  for (int axis = 0; axis < 3; ++axis) {
    Values coordinates(extent.size[axis]);
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
      coordinates[i] = std::pow(static_cast<double>(i) + 1, 1.3) * (axis == 1 ? -1 : 1);
    }
    rectilinear.coordinates[axis] = Array<double>::copy_of(coordinates);
  }
  const auto bent = Array<double>::copy_of(values_at(positions_in(Image{extent}), [](Vector p) {
    return Values{p.x + 0.3 * std::sin(p.y), p.y + 0.2 * p.z, p.z + 0.1 * std::cos(p.x + p.y)};
  }));
  std::vector<Geometry> all{turned, rectilinear, CurvilinearGrid{extent, bent}};
  if (extent.dimension() == 3) all.emplace_back(Mesh{bent, mixed_mesh(extent, 3).cells});
  return all;
}

inline Field ghost_flags(Id count, const std::vector<Id>& flagged, std::uint8_t flag) {
  std::vector<std::uint8_t> flags(count);
  for (const Id item : flagged) flags[item] = flag;
  return make_field(std::string(ghost::field_name), flags);
}

/// NaN matches only NaN.
inline ::testing::AssertionResult are_near(const Values& actual, const Values& expected,
                                           double tolerance = 1e-9) {
  if (actual.size() != expected.size()) {
    return ::testing::AssertionFailure() << actual.size() << " values, not " << expected.size();
  }
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const bool is_same =
        actual[i] == expected[i] || (std::isnan(actual[i]) && std::isnan(expected[i]));
    if (is_same || std::abs(actual[i] - expected[i]) <= tolerance) continue;
    return ::testing::AssertionFailure()
           << "value " << i << " is " << actual[i] << ", not " << expected[i];
  }
  return ::testing::AssertionSuccess();
}

/// What the work throws; empty if nothing.
inline std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "";
}

}  // namespace sluice::testing
