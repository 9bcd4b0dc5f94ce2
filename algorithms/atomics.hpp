#pragma once

// Atomic operations for worklets. They are indivisible, and order nothing else: what other threads
// wrote is certain to be seen only by the next kernel. Each returns the value from before.

#include <sluice/algorithms/this_device.hpp>

#include <type_traits>

#ifdef SLUICE_COMPILING_FOR_GPU
#include SLUICE_BACK_END(atomic_ref.hpp)
#else
#include <sluice/algorithms/generic/atomic_ref.hpp>
#endif

namespace sluice::SLUICE_DEVICE {

template <class T>
SLUICE_FUNCTION T atomic_load(T& target) {
  return detail::Atomic<T>(target).load(detail::relaxed);
}

template <class T>
SLUICE_FUNCTION void atomic_store(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  // libcu++ makes a narrow store a loop of compare-and-swaps, which the hardware does not need.
  *static_cast<volatile T*>(&target) = value;
#else
  detail::Atomic<T>(target).store(value, detail::relaxed);
#endif
}

template <class T>
SLUICE_FUNCTION T atomic_add(T& target, std::type_identity_t<T> value) {
  return detail::Atomic<T>(target).fetch_add(value, detail::relaxed);
}

template <class T>
SLUICE_FUNCTION T atomic_or(T& target, std::type_identity_t<T> value) {
  return detail::Atomic<T>(target).fetch_or(value, detail::relaxed);
}

/// Stores `desired` if the target holds `expected`.
template <class T>
SLUICE_FUNCTION T atomic_compare_and_swap(T& target, std::type_identity_t<T> expected,
                                          std::type_identity_t<T> desired) {
  detail::Atomic<T>(target).compare_exchange_strong(expected, desired, detail::relaxed);
  return expected;
}

template <class T>
SLUICE_FUNCTION T atomic_min(T& target, std::type_identity_t<T> value) {
#ifdef SLUICE_COMPILING_FOR_GPU
  return detail::Atomic<T>(target).fetch_min(value, detail::relaxed);
#else
  T seen = atomic_load(target);
  while (value < seen &&
         !detail::Atomic<T>(target).compare_exchange_weak(seen, value, detail::relaxed)) {
  }
  return seen;
#endif
}

template <class T>
SLUICE_FUNCTION T atomic_max(T& target, std::type_identity_t<T> value) {
#ifdef SLUICE_COMPILING_FOR_GPU
  return detail::Atomic<T>(target).fetch_max(value, detail::relaxed);
#else
  T seen = atomic_load(target);
  while (value > seen &&
         !detail::Atomic<T>(target).compare_exchange_weak(seen, value, detail::relaxed)) {
  }
  return seen;
#endif
}

}  // namespace sluice::SLUICE_DEVICE
