#pragma once

#include <sluice/algorithms/this_device.hpp>

namespace sluice::SLUICE_DEVICE {

/// Calls `worklet(i)` once for each i in [0, size), in no fixed order and at the same time. It may
/// return before the work is done; what the same thread does next on the device follows it.
template <class Worklet>
void for_each(const Kernel& kernel, Id size, const Worklet& worklet);

}  // namespace sluice::SLUICE_DEVICE

#include SLUICE_BACK_END(for_each.hpp)
