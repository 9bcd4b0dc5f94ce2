#pragma once

#include <cuda/atomic>

namespace sluice::on_cuda::detail {

template <class T>
using Atomic = ::cuda::atomic_ref<T, ::cuda::thread_scope_device>;
inline constexpr auto relaxed = ::cuda::memory_order_relaxed;

}  // namespace sluice::on_cuda::detail
