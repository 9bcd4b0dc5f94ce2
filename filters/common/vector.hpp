#pragma once

#include <sluice/algorithms/array.hpp>

#include <cmath>

namespace sluice {

struct Vector {
  double x = 0;
  double y = 0;
  double z = 0;

  SLUICE_FUNCTION Vector operator+(const Vector& b) const { return {x + b.x, y + b.y, z + b.z}; }
  SLUICE_FUNCTION Vector operator-(const Vector& b) const { return {x - b.x, y - b.y, z - b.z}; }
  SLUICE_FUNCTION Vector operator*(double factor) const {
    return {x * factor, y * factor, z * factor};
  }
};

SLUICE_FUNCTION double dot(const Vector& a, const Vector& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

SLUICE_FUNCTION Vector cross(const Vector& a, const Vector& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The unit vector in the same direction, or `otherwise` if there is no such direction.
SLUICE_FUNCTION Vector normalized(const Vector& vector, const Vector& otherwise = {}) {
  const double length = std::sqrt(dot(vector, vector));
  return length > 0 && length < HUGE_VAL ? vector * (1 / length) : otherwise;
}

// Points are float32 or float64. A branch that always goes the same way costs a worklet next to
// nothing, and spares compiling it twice.

class PointReader {
 public:
  PointReader() = default;
  PointReader(const AnyArray& points, const Device& device)
      : data_(points.bytes().read(device)), is_double_(points.type() == ValueType::float64) {}

  SLUICE_FUNCTION Vector operator[](Id point) const {
    return is_double_ ? load<double>(point) : load<float>(point);
  }

 private:
  template <class Real>
  SLUICE_FUNCTION Vector load(Id point) const {
    const Real* xyz = static_cast<const Real*>(data_) + 3 * point;
    return {xyz[0], xyz[1], xyz[2]};
  }

  const void* data_ = nullptr;
  bool is_double_ = false;
};

class PointWriter {
 public:
  PointWriter(AnyArray& points, const Device& device)
      : data_(points.bytes().write(device)), is_double_(points.type() == ValueType::float64) {}

  SLUICE_FUNCTION void set(Id point, const Vector& position) const {
    is_double_ ? store<double>(point, position) : store<float>(point, position);
  }

 private:
  template <class Real>
  SLUICE_FUNCTION void store(Id point, const Vector& position) const {
    Real* xyz = static_cast<Real*>(data_) + 3 * point;
    xyz[0] = static_cast<Real>(position.x);
    xyz[1] = static_cast<Real>(position.y);
    xyz[2] = static_cast<Real>(position.z);
  }

  void* data_;
  bool is_double_;
};

}  // namespace sluice
