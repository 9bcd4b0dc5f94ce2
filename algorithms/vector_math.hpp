#pragma once

// Transcendental functions of runs of numbers, for worklets. They are within 4 ulp of the true
// value. A result depends on the device, but never on its place in the run.

#include <sluice/algorithms/types.hpp>

#include <cmath>

namespace sluice {

enum class VectorFunction : std::uint8_t { exp, log, sin, cos, tanh };

/// The standard library's value.
template <class Real>
SLUICE_FUNCTION Real value_of(VectorFunction function, Real x) {
  switch (function) {
    case VectorFunction::exp:
      return std::exp(x);
    case VectorFunction::log:
      return std::log(x);
    case VectorFunction::sin:
      return std::sin(x);
    case VectorFunction::cos:
      return std::cos(x);
    default:
      return std::tanh(x);
  }
}

namespace detail {
template <class Real>
void apply_with_vectors(VectorFunction function, const Real* in, Real* out, int count);
}

/// `out[i] = function(in[i])`, for floats or doubles that do not overlap.
template <class Real>
SLUICE_FUNCTION void apply_to_run(VectorFunction function, const Real* in, Real* out, int count) {
#ifdef SLUICE_COMPILING_FOR_GPU
  for (int i = 0; i < count; ++i) out[i] = value_of(function, in[i]);
#else
  detail::apply_with_vectors(function, in, out, count);
#endif
}

}  // namespace sluice
