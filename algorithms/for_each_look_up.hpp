#pragma once

#include <sluice/algorithms/for_each_set_bit.hpp>

namespace sluice::SLUICE_DEVICE {

/// For work that begins at a random place in a large table. For each set bit it calls
/// `worklet(item, table.locate(item))`, in no fixed order. A CPU locates many items first, and
/// fetches each place's `address`, and then `table.next_address(place)`, which may be a guess.
template <class Table, class Worklet>
void for_each_look_up(const Kernel& kernel, const RankedBits& items, const Table& table,
                      const Worklet& worklet);

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(for_each_look_up.hpp))
#include SLUICE_BACK_END(for_each_look_up.hpp)
#else
#include <sluice/algorithms/generic/for_each_look_up.hpp>
#endif
