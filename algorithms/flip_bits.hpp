#pragma once

#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/for_each.hpp>

namespace sluice::SLUICE_DEVICE {

/// Calls `worklet(i, flip)` for i in [0, size). Each `flip(index, bits)` does `words[index] ^=
/// bits`, by the time that this returns. The worklet's call operator is a template over the type of
/// `flip`.
template <class Worklet>
void flip_bits(const Kernel& kernel, Id size, const Worklet& worklet, Array<Word>& words);

namespace detail {

struct AtomicFlip {
  Word* words;

  SLUICE_FUNCTION void operator()(Id index, Word bits) const {
    Atomic<Word>(words[index]).fetch_xor(bits, relaxed);
  }
};

}  // namespace detail
}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(flip_bits.hpp))
#include SLUICE_BACK_END(flip_bits.hpp)
#else
#include <sluice/algorithms/generic/flip_bits.hpp>
#endif
