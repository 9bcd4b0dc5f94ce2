#pragma once

// Advice to compilers and processors, for the few worklets that are worth it.

#include <sluice/algorithms/types.hpp>

// SLUICE_INLINED follows the parameters of a lambda that must be inlined. SLUICE_OUT_OF_LINE marks
// a function that would crowd a CPU's hot loop; on a GPU a call would cost more.
#define SLUICE_INLINED __attribute__((always_inline))
#ifdef SLUICE_COMPILING_FOR_GPU
#define SLUICE_OUT_OF_LINE SLUICE_FUNCTION
#else
#define SLUICE_OUT_OF_LINE [[gnu::noinline]]
#endif

#include <array>
#include <bit>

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

/// `values[index]`, for an index below Count. A GPU cannot index its registers, and would move the
/// array to memory, so there it is a tree of choices.
template <int Count, int First = 0, class T, std::size_t Size>
SLUICE_FUNCTION T pick(const std::array<T, Size>& values, [[maybe_unused]] int index) {
#ifdef SLUICE_COMPILING_FOR_GPU
  if constexpr (Count == 1) {
    return values[First];
  } else {
    constexpr int half = static_cast<int>(std::bit_ceil(unsigned{Count}) / 2);
    const T low = pick<half, First>(values, index);
    const T high = pick<Count - half, First + half>(values, index);
    return (index & half) != 0 ? high : low;
  }
#else
  return values[index];
#endif
}

}  // namespace sluice
