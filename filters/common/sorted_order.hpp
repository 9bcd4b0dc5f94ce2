#pragma once

#include <sluice/algorithms/this_device.hpp>

namespace sluice::SLUICE_DEVICE {

/// Sorts the keys stably, and returns where each came from. A sort is slow to compile, so filters
/// for which it is a small part of the work share this one.
Array<Id> sorted_order(Array<std::uint64_t>& keys);

}  // namespace sluice::SLUICE_DEVICE
