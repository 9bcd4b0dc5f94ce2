#pragma once

#include <sluice/algorithms/for_each.hpp>

namespace sluice::SLUICE_DEVICE {

/// For each of `groups` groups, combines the results of `worklet(Id group, Share share)` over the
/// threads that share the group. Each takes the group's items `share.first`, `share.first +
/// share.stride` and so on. A CPU thread has a group to itself, so its loop can be vectorised; on a
/// GPU a warp shares it, so its loads are coalesced. `combine` is associative and commutative.
template <class T, class Worklet, class Combine>
Array<T> reduce_groups(const Kernel& kernel, Id groups, const Worklet& worklet, Combine combine);

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(reduce_groups.hpp))
#include SLUICE_BACK_END(reduce_groups.hpp)
#else
#include <sluice/algorithms/generic/reduce_groups.hpp>
#endif
