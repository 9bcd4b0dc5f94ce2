#pragma once

// Advice to compilers and processors, for the few worklets that are worth it.

#include <sluice/algorithms/types.hpp>

// SLUICE_INLINED follows the parameters of a lambda that must be inlined, and SLUICE_OUT_OF_LINE
// marks a function for worklets that must not be.
#ifdef SLUICE_COMPILING_FOR_GPU
#define SLUICE_INLINED
#define SLUICE_OUT_OF_LINE SLUICE_WORKLET __attribute__((noinline))
#else
#define SLUICE_INLINED __attribute__((always_inline))
#define SLUICE_OUT_OF_LINE [[gnu::noinline]]
#endif

namespace sluice {

/// Starts to fetch what will be read soon. The address need not be valid. A GPU has other threads
/// to run while it waits, and does nothing.
SLUICE_FUNCTION void prefetch([[maybe_unused]] const void* address) {
#ifndef SLUICE_COMPILING_FOR_GPU
  __builtin_prefetch(address);
#endif
}

/// For the body of a loop of few turns, which would only be slowed by vectorising it.
SLUICE_FUNCTION void keep_loop_scalar() {
#ifndef SLUICE_COMPILING_FOR_GPU
  asm("");
#endif
}

}  // namespace sluice
