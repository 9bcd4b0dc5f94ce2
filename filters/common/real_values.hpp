#pragma once

// Fields as floating-point numbers, for the filters that calculate with them.

#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/field.hpp>
#include <sluice/filters/common/vector.hpp>

#include <limits>

namespace sluice {

/// The narrower floating-point type that holds the values of `type`, or else float64.
constexpr ValueType real_type_for(ValueType type) {
  return type == ValueType::float32 || size_of(type) <= 2 ? ValueType::float32 : ValueType::float64;
}

/// A result as it is stored. Processors differ in which NaN their arithmetic gives.
template <class Real, class From>
SLUICE_FUNCTION Real stored_as(From value) {
  const auto rounded = static_cast<Real>(value);
  return std::isnan(rounded) ? std::numeric_limits<Real>::quiet_NaN() : rounded;
}

template <class Real>
SLUICE_FUNCTION Vector load_triple(const Real* triples, Id index) {
  return {triples[3 * index], triples[3 * index + 1], triples[3 * index + 2]};
}

template <class Real>
SLUICE_FUNCTION void store_triple(Real* triples, Id index, const Vector& value) {
  triples[3 * index] = stored_as<Real>(value.x);
  triples[3 * index + 1] = stored_as<Real>(value.y);
  triples[3 * index + 2] = stored_as<Real>(value.z);
}

/// Calls `work(int components)` with a constant for scalars and vectors, so that its loops unroll.
template <class Work>
SLUICE_FUNCTION void with_known_components(int components, const Work& work) {
  if (components == 1) return work(1);
  if (components == 3) return work(3);
  work(components);
}

namespace SLUICE_DEVICE {

/// The values as float32 or float64. They are shared if that is their type.
AnyArray as_reals(const AnyArray& values, ValueType type);

inline AnyArray as_reals(const AnyArray& values) {
  return as_reals(values, real_type_for(values.type()));
}

/// A field of two or three components as floating-point triples; a missing third is 0.
AnyArray as_triples(const Field& field);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
