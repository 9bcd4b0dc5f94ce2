#pragma once

#include <sluice/algorithms/monitor.hpp>

namespace sluice::io {

/// Reports work of many launches as one step, for as long as it lives. The launches themselves only
/// look for cancellation.
class Step final : private Monitor {
 public:
  Step(std::string_view name, std::size_t size) { outer_.step_started(name, size); }

  /// Throws Cancelled if the work is to stop.
  void advance(std::size_t items) const {
    outer_.step_advanced(items);
    check_cancelled();
  }

 private:
  bool cancelled() const override { return outer_.cancelled(); }
  void downloaded(std::size_t bytes) override { outer_.downloaded(bytes); }

  Monitor& outer_ = current_monitor();
  MonitorScope scope_{*this};
};

}  // namespace sluice::io
