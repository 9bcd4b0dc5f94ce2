#pragma once

#include <sluice/filters/common/real_values.hpp>
#include <sluice/filters/common/vector.hpp>
#include <sluice/filters/gradient/gradient_kernels.hpp>

namespace sluice {

/// Stores the quantities that are wanted.
template <class Real>
class DerivativeWriter {
 public:
  DerivativeWriter(const Derivatives& arrays, const Device& device)
      : gradient_(values_for(arrays[0], device)),
        divergence_(values_for(arrays[1], device)),
        vorticity_(values_for(arrays[2], device)),
        q_(values_for(arrays[3], device)) {}

  /// Never null for a scalar field, which has no other quantity.
  SLUICE_FUNCTION Real* gradients() const { return gradient_; }

  /// `gradient_of(int component)` gives a Vector.
  template <class GradientOf>
  SLUICE_FUNCTION void set(Id item, int components, const GradientOf& gradient_of) const {
    if (components != 2 && components != 3) {
      for (int component = 0; component < components; ++component) {
        store_triple(gradient_, item * components + component, gradient_of(component));
      }
      return;
    }
    const Vector u = gradient_of(0);
    const Vector v = gradient_of(1);
    const Vector w = components == 3 ? gradient_of(2) : Vector{};
    if (gradient_ != nullptr) {
      store_triple(gradient_, item * components, u);
      store_triple(gradient_, item * components + 1, v);
      if (components == 3) store_triple(gradient_, item * components + 2, w);
    }
    if (divergence_ != nullptr) divergence_[item] = stored_as<Real>(u.x + v.y + w.z);
    if (vorticity_ != nullptr) store_triple(vorticity_, item, {w.y - v.z, u.z - w.x, v.x - u.y});
    if (q_ != nullptr) {
      q_[item] = stored_as<Real>((u.x * u.x + v.y * v.y + w.z * w.z) * -0.5 -
                                 (u.y * v.x + u.z * w.x + v.z * w.y));
    }
  }

 private:
  static Real* values_for(const AnyArray& array, const Device& device) {
    return array.empty() ? nullptr : array.as<Real>().write(device);
  }

  Real* gradient_;
  Real* divergence_;
  Real* vorticity_;
  Real* q_;
};

}  // namespace sluice
