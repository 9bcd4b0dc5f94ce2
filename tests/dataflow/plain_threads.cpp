// ThreadSanitizer cannot see the synchronisation inside a oneTBB that was built without it, and
// would report races that are none. In its builds, these take the place of the library's functions.

#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/monitor.hpp>

#include <atomic>
#include <future>
#include <utility>
#include <vector>

namespace sluice {
namespace {

thread_local int threads_allowed = 4;

}  // namespace

int thread_count() {
  return threads_allowed;
}

void run_with_threads(int threads, FunctionRef<void()> work) {
  struct Restorer {
    ~Restorer() { threads_allowed = before; }
    int before;
  } const restorer{std::exchange(threads_allowed, threads > 0 ? threads : threads_allowed)};
  work();
}

void for_each_chunk(const Kernel& kernel, Id size, FunctionRef<void(Id, Id)> body) {
  if (size <= 0) return;
  Monitor& monitor = current_monitor();
  monitor.step_started(kernel.name, size);
  std::atomic<Id> next = 0;
  const auto serve = [&] {
    const MonitorScope scope(monitor);
    for (Id begin = 0; (begin = next.fetch_add(kernel.grain, std::memory_order_relaxed)) < size;) {
      const Id end = std::min(size, begin + kernel.grain);
      check_cancelled();
      body(begin, end);
      monitor.step_advanced(end - begin);
    }
  };
  std::vector<std::future<void>> helpers;
  for (int i = 1; i < threads_allowed; ++i)
    helpers.push_back(std::async(std::launch::async, serve));
  serve();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace sluice
