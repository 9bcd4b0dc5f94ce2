#pragma once

#include <cstddef>
#include <string_view>

namespace sluice {

/// Watches a piece of work, and can stop it. Its functions are called from several threads.
class Monitor {
 public:
  virtual ~Monitor() = default;

  /// Asked once per chunk of work, which throws Cancelled on a yes.
  virtual bool cancelled() const { return false; }
  /// A kernel, or a step of reading or writing, begins on `size` items.
  virtual void step_started(std::string_view /*name*/, std::size_t /*size*/) {}
  /// That many more items of the current step are done. GPU kernels do not report this.
  virtual void step_advanced(std::size_t /*items*/) {}
  virtual void uploaded(std::size_t /*bytes*/) {}
  virtual void downloaded(std::size_t /*bytes*/) {}
};

/// The calling thread's monitor: that of the innermost MonitorScope, or one that does nothing.
Monitor& current_monitor();

/// Throws Cancelled if the current monitor says so.
void check_cancelled();

class MonitorScope {
 public:
  explicit MonitorScope(Monitor& monitor);
  ~MonitorScope();
  MonitorScope(const MonitorScope&) = delete;
  MonitorScope& operator=(const MonitorScope&) = delete;

 private:
  Monitor* outer_;
};

}  // namespace sluice
