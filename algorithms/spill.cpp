#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/memory_limit.hpp>
#include <sluice/algorithms/spill_sweep.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <utility>

namespace sluice {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto between_sweeps = std::chrono::milliseconds(1);

thread_local SpillScope* innermost = nullptr;
std::atomic<int> sweeping_scopes = 0;
std::atomic<Clock::time_point> next_sweep;

struct SpilledArrays {
  std::mutex mutex;
  std::map<void*, std::size_t> sizes;

  static SpilledArrays& all() {
    // Never destroyed: static arrays are released after it would be.
    static auto* const arrays = new SpilledArrays;
    return *arrays;
  }

  /// The files keep the contents.
  void drop_pages() {
    const std::scoped_lock lock(mutex);
    for (const auto& [data, size] : sizes) madvise(data, size, MADV_DONTNEED);
  }
};

/// -1 on failure, with errno.
int open_nameless(const std::filesystem::path& folder) {
  std::string name = folder / ".sluice-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor >= 0) unlink(name.c_str());
  return descriptor;
}

}  // namespace

void sweep_spilled_arrays() {
  if (sweeping_scopes == 0 || Clock::now() < next_sweep.load()) return;
  next_sweep = Clock::now() + between_sweeps;
  SpilledArrays::all().drop_pages();
}

SpillScope::SpillScope(std::filesystem::path folder, std::size_t threshold)
    : folder_(std::move(folder)), threshold_(threshold), outer_(std::exchange(innermost, this)) {
  const std::scoped_lock lock(SpilledArrays::all().mutex);
  if (!SpilledArrays::all().sizes.empty()) start_sweeping();
}

SpillScope::~SpillScope() {
  innermost = outer_;
  if (sweeper_.joinable()) --sweeping_scopes;
  SpilledArrays::all().drop_pages();
}

SpillScope* SpillScope::current() {
  return innermost;
}

void SpillScope::start_sweeping() {
  if (sweeper_.joinable()) return;
  sweeper_ = std::jthread([](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::this_thread::sleep_for(between_sweeps);
      sweep_spilled_arrays();
    }
  });
  ++sweeping_scopes;
}

void* SpillScope::map(std::size_t size) {
  const int descriptor = open_nameless(folder_);
  // With its room taken now, a full disk is an error rather than a signal.
  int failure = descriptor < 0 ? errno : posix_fallocate(descriptor, 0, static_cast<off_t>(size));
  void* data = nullptr;
  if (failure == 0) {
    data = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (data == MAP_FAILED) failure = errno;
  }
  if (descriptor >= 0) close(descriptor);
  if (failure != 0) {
    throw Error(fmt::format("{} MiB that do not fit in memory cannot be kept in {}: {}", size >> 20,
                            folder_.native(), std::generic_category().message(failure)));
  }
  start_sweeping();
  const std::scoped_lock lock(SpilledArrays::all().mutex);
  SpilledArrays::all().sizes.emplace(data, size);
  return data;
}

bool SpillScope::unmap(void* data) {
  const std::scoped_lock lock(SpilledArrays::all().mutex);
  const auto found = SpilledArrays::all().sizes.extract(data);
  if (found) munmap(data, found.mapped());
  return !found.empty();
}

}  // namespace sluice
