#pragma once

#include <sluice/algorithms/for_each_set_bit.hpp>

namespace sluice::SLUICE_DEVICE {

/// For work that begins at a random place in a large table. For each set bit it calls
/// `worklet(item, locate(item))`, in no fixed order, where what `locate` gives has a pointer named
/// `address`. A CPU locates many items first, and fetches their addresses meanwhile.
template <class Locate, class Worklet>
void for_each_look_up(const Kernel& kernel, const RankedBits& items, const Locate& locate,
                      const Worklet& worklet);

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(for_each_look_up.hpp))
#include SLUICE_BACK_END(for_each_look_up.hpp)
#else
#include <sluice/algorithms/generic/for_each_look_up.hpp>
#endif
