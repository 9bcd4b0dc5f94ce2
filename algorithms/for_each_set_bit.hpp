#pragma once

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/for_each.hpp>

namespace sluice::SLUICE_DEVICE {

/// Hands each set bit, with its rank, to exactly one call of `worklet(Id word, SetBits bits)`. A
/// CPU thread gets a word's bits together, so what they share is worked out once. A GPU thread gets
/// a single bit, so neighbouring threads write neighbouring outputs.
template <class Worklet>
void for_each_set_bit(const Kernel& kernel, const RankedBits& bits, const Worklet& worklet);

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(for_each_set_bit.hpp))
#include SLUICE_BACK_END(for_each_set_bit.hpp)
#else
#include <sluice/algorithms/generic/for_each_set_bit.hpp>
#endif
