#pragma once

#include <sluice/algorithms/types.hpp>

namespace sluice {
namespace detail {

template <class Body>
SLUICE_FUNCTION void independent_turns(Id count, const Body& body) {
  // The compiler keeps a local copy's captures in registers.
  const Body local = body;
#if !defined(SLUICE_COMPILING_FOR_GPU) && !defined(__clang__)
#pragma GCC ivdep
#endif
  for (Id lane = 0; lane < count; ++lane) local(lane);
}

#if defined(__x86_64__) && !defined(SLUICE_COMPILING_FOR_GPU)
#define SLUICE_MAY_HAVE_AVX2
template <class Body>
[[gnu::target("avx2"), gnu::flatten]] void turns_with_avx2(Id count, const Body& body) {
  independent_turns(count, body);
}
#endif

}  // namespace detail

/// A loop within a worklet: calls `body(lane)` for each lane in [0, count), of which none reads
/// what another writes. On a CPU it is compiled a second time for wider vectors, with the same
/// results.
template <class Body>
SLUICE_FUNCTION void for_each_lane(Id count, const Body& body) {
#ifdef SLUICE_MAY_HAVE_AVX2
  if (count > 1 && __builtin_cpu_supports("avx2")) return detail::turns_with_avx2(count, body);
#endif
  detail::independent_turns(count, body);
}

}  // namespace sluice
