#pragma once

#include <atomic>

namespace sluice::SLUICE_DEVICE::detail {

template <class T>
using Atomic = std::atomic_ref<T>;
inline constexpr auto relaxed = std::memory_order_relaxed;

}  // namespace sluice::SLUICE_DEVICE::detail
