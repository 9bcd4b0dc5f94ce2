#pragma once

#include <sluice/algorithms/function_ref.hpp>

namespace sluice::python {

/// Runs `task` on this thread, without the GIL. On the main thread Ctrl-C cancels it; if Python's
/// handler then raises nothing, the task is run again.
void work(FunctionRef<void()> task);

/// Waits for other threads' work, and ends the worker threads. A child would inherit their locks
/// but not the threads themselves. Both processes start new ones when they need them.
void before_fork();
void after_fork(bool is_child);

/// Cancels the work of daemon threads, and lets them begin no more.
void before_exit();

}  // namespace sluice::python
