#include <sluice/algorithms/vector_math.hpp>

#include <limits>

// Highway compiles this file once per instruction set, and picks one at run time.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sluice/algorithms/cpu/vector_math.cpp"
#include <hwy/foreach_target.h>
// These come after that header.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>
// This comes after those.
#include <sluice/algorithms/cpu/old_highway.hpp>

HWY_BEFORE_NAMESPACE();
namespace sluice::detail::HWY_NAMESPACE {

namespace simd = hwy::HWY_NAMESPACE;

template <VectorFunction function, class Tag, class Lanes>
HWY_INLINE Lanes vector_value(Tag tag, Lanes x) {
  if constexpr (function == VectorFunction::exp) return simd::Exp(tag, x);
  if constexpr (function == VectorFunction::log) return simd::Log(tag, x);
  if constexpr (function == VectorFunction::sin) return simd::Sin(tag, x);
  if constexpr (function == VectorFunction::cos) return simd::Cos(tag, x);
  if constexpr (function == VectorFunction::tanh) return simd::Tanh(tag, x);
}

/// Highway's functions hold from `low` to `high`. The few values outside are taken one by one.
template <VectorFunction function, class Real>
void apply_within(Real low, Real high, const Real* in, Real* out, int count) {
  const simd::ScalableTag<Real> tag;
  const auto lanes = static_cast<int>(simd::Lanes(tag));
  auto is_within = simd::SetMask(tag, true);
  for (int i = 0; i < count; i += lanes) {
    const auto x = simd::LoadN(tag, in + i, count - i);
    simd::StoreN(vector_value<function>(tag, x), tag, out + i, count - i);
    is_within = simd::And(
        is_within, simd::And(simd::Ge(x, simd::Set(tag, low)), simd::Le(x, simd::Set(tag, high))));
  }
  if (simd::AllTrue(tag, is_within)) return;
  for (int i = 0; i < count; ++i) {
    const bool holds = in[i] >= low && in[i] <= high;
    if (!holds) out[i] = value_of(function, in[i]);
  }
}

template <class Real>
void apply_function(VectorFunction function, const Real* in, Real* out, int count) {
  using enum VectorFunction;
  constexpr Real largest = std::numeric_limits<Real>::max();
  constexpr Real widest_angle = 39000;
  switch (function) {
    case exp:
      return apply_within<exp, Real>(-largest, sizeof(Real) == 4 ? 88 : 706, in, out, count);
    case log:
      return apply_within<log>(std::numeric_limits<Real>::min(), largest, in, out, count);
    case sin:
      return apply_within<sin>(-widest_angle, widest_angle, in, out, count);
    case cos:
      return apply_within<cos>(-widest_angle, widest_angle, in, out, count);
    case tanh:
      return apply_within<tanh>(-largest, largest, in, out, count);
  }
}

}  // namespace sluice::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sluice::detail {

template <class Real>
void apply_with_vectors(VectorFunction function, const Real* in, Real* out, int count) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(apply_function<Real>)(function, in, out, count);
}

template void apply_with_vectors(VectorFunction, const float*, float*, int);
template void apply_with_vectors(VectorFunction, const double*, double*, int);

}  // namespace sluice::detail
#endif
