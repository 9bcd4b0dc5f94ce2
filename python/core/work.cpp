#include "work.hpp"

#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/monitor.hpp>

#include <nanobind/nanobind.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>
#include <shared_mutex>

namespace sluice::python {
namespace {

namespace nb = nanobind;

/// Threads hold `inside` while they work. Whoever holds `entrance` keeps further ones out.
struct Gate {
  std::mutex entrance;
  std::shared_mutex inside;

  void close() {
    entrance.lock();
    inside.lock();
  }
};

Gate* gate = new Gate;
std::atomic<bool> is_exiting = false;
std::atomic<bool> is_interrupted = false;
thread_local bool is_forking = false;
struct sigaction python_action;

bool is_main_thread() {
  return gettid() == getpid();
}

/// Python only notes a signal, and acts on it between instructions. While this lives, SIGINT also
/// cancels the work.
class InterruptWatch final : public Monitor {
 public:
  InterruptWatch() {
    is_interrupted = false;
    struct sigaction action{};
    sigaction(SIGINT, nullptr, &action);
    // Ours is there already in a child that another thread forked during a wait for the gate.
    if (action.sa_handler != interrupt) python_action = action;
    action.sa_handler = interrupt;
    if (is_handled()) sigaction(SIGINT, &action, nullptr);
  }

  ~InterruptWatch() override {
    if (is_handled()) sigaction(SIGINT, &python_action, nullptr);
  }

  bool cancelled() const override { return is_interrupted; }

 private:
  static void interrupt(int signal) {
    python_action.sa_handler(signal);
    is_interrupted = true;
  }

  static bool is_handled() {
    return (python_action.sa_flags & SA_SIGINFO) == 0 && python_action.sa_handler != SIG_DFL &&
           python_action.sa_handler != SIG_IGN;
  }
};

class ExitWatch final : public Monitor {
 public:
  bool cancelled() const override { return is_exiting; }
};

/// Returns false if the monitor cancelled the task.
bool attempt(FunctionRef<void()> task, Monitor& monitor) {
  // Left only with the GIL: a thread that asks for it while the interpreter ends is killed.
  std::shared_lock<std::shared_mutex> inside;
  const nb::gil_scoped_release released;
  if (!is_exiting || !is_main_thread()) {
    const std::scoped_lock entrance(gate->entrance);
    inside = std::shared_lock(gate->inside);
  }
  const MonitorScope scope(monitor);
  try {
    task();
    return true;
  } catch (const Cancelled&) {
    if (!monitor.cancelled()) throw;
    return false;
  }
}

}  // namespace

void work(FunctionRef<void()> task) {
  if (!is_main_thread()) {
    ExitWatch watch;
    if (attempt(task, watch)) return;
    PyErr_SetNone(PyExc_SystemExit);
    throw nb::python_error();
  }
  while (PyErr_CheckSignals() == 0) {
    InterruptWatch watch;
    if (attempt(task, watch)) return;
  }
  throw nb::python_error();
}

void before_fork() {
  is_forking = !is_exiting;
  if (!is_forking) return;
  const nb::gil_scoped_release released;
  gate->close();
  tbb::task_scheduler_handle scheduler{tbb::attach{}};
  // This fails while another living thread has used oneTBB. The child then works on one thread.
  tbb::finalize(scheduler, std::nothrow);
}

void after_fork(bool is_child) {
  if (!is_forking) return;
  if (is_child) {
    gate = new Gate;  // Locks belong to the thread that took them, which is the parent's.
    return;
  }
  gate->inside.unlock();
  gate->entrance.unlock();
}

void before_exit() {
  is_exiting = true;
  const nb::gil_scoped_release released;
  gate->close();
}

}  // namespace sluice::python
