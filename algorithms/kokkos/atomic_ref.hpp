#pragma once

#include <Kokkos_Core.hpp>

namespace sluice::on_kokkos::detail {

/// The only order that Kokkos's atomics have.
inline constexpr int relaxed = 0;

/// The part of std::atomic_ref that atomics.hpp uses, for GPUs.
template <class T>
class Atomic {
 public:
  SLUICE_FUNCTION explicit Atomic(T& target) : target_(&target) {}

  SLUICE_FUNCTION T load(int) const { return Kokkos::atomic_load(target_); }
  SLUICE_FUNCTION void store(T value, int) const { Kokkos::atomic_store(target_, value); }
  SLUICE_FUNCTION T fetch_add(T value, int) const {
    return Kokkos::atomic_fetch_add(target_, value);
  }
  SLUICE_FUNCTION T fetch_or(T value, int) const { return Kokkos::atomic_fetch_or(target_, value); }
  SLUICE_FUNCTION T fetch_xor(T value, int) const {
    return Kokkos::atomic_fetch_xor(target_, value);
  }
  SLUICE_FUNCTION T fetch_min(T value, int) const {
    return Kokkos::atomic_fetch_min(target_, value);
  }
  SLUICE_FUNCTION T fetch_max(T value, int) const {
    return Kokkos::atomic_fetch_max(target_, value);
  }

  SLUICE_FUNCTION bool compare_exchange_strong(T& expected, T desired, int) const {
    const T wanted = expected;
    expected = Kokkos::atomic_compare_exchange(target_, wanted, desired);
    return expected == wanted;
  }

 private:
  T* target_;
};

}  // namespace sluice::on_kokkos::detail
