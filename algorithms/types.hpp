#pragma once

#include <cstdint>

#if defined(__CUDACC__) || defined(__HIPCC__) || defined(SYCL_LANGUAGE_VERSION)
#define SLUICE_COMPILING_FOR_GPU
#endif

// SLUICE_FUNCTION marks a function that worklets call, and SLUICE_WORKLET the lambda itself:
//   for_each("square", size, [=] SLUICE_WORKLET(Id i) { out[i] = square(in[i]); });
#if defined(__CUDACC__)
#define SLUICE_WORKLET __host__ __device__
#define SLUICE_FUNCTION __host__ __device__ __forceinline__
#elif defined(__HIPCC__)
#define SLUICE_WORKLET __host__ __device__
#define SLUICE_FUNCTION __host__ __device__ inline
#else
#define SLUICE_WORKLET
#define SLUICE_FUNCTION [[gnu::always_inline]] inline
#endif

namespace sluice {

/// A count, or a position in an array.
using Id = std::int64_t;

/// A number as the user gave it. It holds every double and every 64-bit integer exactly.
using Number = long double;

SLUICE_FUNCTION constexpr Id divide_rounding_up(Id dividend, Id divisor) {
  return (dividend + divisor - 1) / divisor;
}

}  // namespace sluice
