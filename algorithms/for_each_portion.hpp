#pragma once

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/for_each.hpp>

namespace sluice::SLUICE_DEVICE {

/// For items that each have up to 64 pieces of work, which `pieces(i)` gives as bits. Calls
/// `worklet(i, Word portion)` so that every piece is in one portion. A CPU thread takes an item
/// whole, with all bits set and without asking; a GPU thread takes a single piece, which the
/// constant `portions_are_single` tells a worklet that wants to leave its loop out.
template <class Pieces, class Worklet>
void for_each_portion(const Kernel& kernel, Id size, const Pieces& pieces, const Worklet& worklet);

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(for_each_portion.hpp))
#include SLUICE_BACK_END(for_each_portion.hpp)
#else
#include <sluice/algorithms/generic/for_each_portion.hpp>
#endif
