#pragma once

#include <sluice/algorithms/function_ref.hpp>
#include <sluice/algorithms/kernel.hpp>

namespace sluice {

/// The number of threads that work started by the caller can use.
int thread_count();

/// Runs `work` with that many threads, be they more or fewer than the cores. 0 leaves it as it is.
void run_with_threads(int threads, FunctionRef<void()> work);

/// Calls `body(begin, end)` on the host's threads for chunks that cover [0, size) once, in no fixed
/// order or size. Reports to the current monitor, and looks for cancellation before each chunk.
void for_each_chunk(const Kernel& kernel, Id size, FunctionRef<void(Id, Id)> body);

}  // namespace sluice
