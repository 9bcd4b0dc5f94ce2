#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/monitor.hpp>
#include <sluice/algorithms/spill_sweep.hpp>

#include <utility>

namespace sluice {
namespace {

Monitor unwatched;
thread_local Monitor* current = &unwatched;

}  // namespace

Monitor& current_monitor() {
  return *current;
}

void check_cancelled() {
  sweep_spilled_arrays();
  if (current->cancelled()) throw Cancelled();
}

MonitorScope::MonitorScope(Monitor& monitor) : outer_(std::exchange(current, &monitor)) {}

MonitorScope::~MonitorScope() {
  current = outer_;
}

}  // namespace sluice
