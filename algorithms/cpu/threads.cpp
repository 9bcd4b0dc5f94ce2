#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/monitor.hpp>

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

namespace sluice {

int thread_count() {
  const auto allowed =
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  return std::min(tbb::this_task_arena::max_concurrency(), static_cast<int>(allowed));
}

void run_with_threads(int threads, FunctionRef<void()> work) {
  if (threads <= 0) return work();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  Monitor& monitor = current_monitor();
  tbb::task_arena(threads).execute([&] {
    const MonitorScope scope(monitor);
    work();
  });
}

void for_each_chunk(const Kernel& kernel, Id size, FunctionRef<void(Id, Id)> body) {
  if (size <= 0) return;
  Monitor& monitor = current_monitor();
  monitor.step_started(kernel.name, size);
  const auto run = [&](Id begin, Id end) {
    check_cancelled();
    body(begin, end);
    monitor.step_advanced(end - begin);
  };
  if (size <= kernel.grain) return run(0, size);

  // Enough chunks to balance the threads, and none so long that a cancellation waits.
  const Id balanced = size / (8 * Id{tbb::this_task_arena::max_concurrency()});
  const Id chunk = std::clamp(balanced, kernel.grain, 32 * kernel.grain);
  // Isolated, so that a thread that waits here does not take up another filter's work meanwhile.
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(Id{0}, divide_rounding_up(size, chunk), [&](Id index) {
      const MonitorScope scope(monitor);
      run(index * chunk, std::min(size, (index + 1) * chunk));
    });
  });
}

}  // namespace sluice
