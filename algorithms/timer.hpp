#pragma once

// A Timer measures the work that the calling thread gives the device after the Timer is made.
// `milliseconds()` waits for that work, and may be called again later.

#include <sluice/algorithms/this_device.hpp>

namespace sluice::SLUICE_DEVICE {

/// Waits for the work that the calling thread has started, and throws if it failed.
inline void synchronize() {
  this_device().synchronize();
}

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(timer.hpp))
#include SLUICE_BACK_END(timer.hpp)
#else
#include <sluice/algorithms/generic/timer.hpp>
#endif
