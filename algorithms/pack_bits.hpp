#pragma once

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/for_each.hpp>

namespace sluice::SLUICE_DEVICE {

/// The bit field of `predicate(i)` for i in [0, size), which is called at most once for each i.
/// Where `candidates` is not empty, only its set bits are asked about, and the rest are 0.
template <class Worklet>
BitField pack_bits(const Kernel& kernel, Id size, const Worklet& predicate,
                   const BitField& candidates = {});

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(pack_bits.hpp))
#include SLUICE_BACK_END(pack_bits.hpp)
#else
#include <sluice/algorithms/generic/pack_bits.hpp>
#endif
