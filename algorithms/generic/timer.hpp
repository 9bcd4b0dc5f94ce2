#pragma once

#include <chrono>

namespace sluice::SLUICE_DEVICE {

class Timer {
 public:
  double milliseconds() const {
    return std::chrono::duration<double, std::milli>(when_idle() - start_).count();
  }

 private:
  static std::chrono::steady_clock::time_point when_idle() {
    synchronize();
    return std::chrono::steady_clock::now();
  }

  std::chrono::steady_clock::time_point start_ = when_idle();
};

}  // namespace sluice::SLUICE_DEVICE
