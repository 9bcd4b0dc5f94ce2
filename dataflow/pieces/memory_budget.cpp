#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/spare_memory.hpp>
#include <sluice/dataflow/pieces/memory_budget.hpp>
#include <sluice/dataflow/value.hpp>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <mutex>

namespace sluice::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::size_t unlimited = SIZE_MAX / 2;
/// The stretch of a file that a thread has mapped, or has compressed and not yet written.
constexpr std::size_t bytes_per_thread = 6 * mebibyte;
constexpr std::size_t least_room = 16 * mebibyte;

/// The number after `key`, or with no key the first word if that is one.
std::optional<std::size_t> number_in(const fs::path& path, std::string_view key = {}) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && word != key && file >> word;) continue;
  std::size_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// Cached files count against a group too, but make way.
std::size_t left_in_group(const fs::path& group, bool is_version_1) {
  const auto limit = number_in(group / (is_version_1 ? "memory.limit_in_bytes" : "memory.max"));
  if (!limit) return unlimited;
  const auto in_use = [&](std::string_view key) {
    return number_in(group / "memory.stat", key).value_or(0);
  };
  const std::size_t used =
      is_version_1 ? in_use("total_rss") + in_use("total_shmem") : in_use("anon") + in_use("shmem");
  return *limit - std::min(*limit, used);
}

std::size_t left_in_groups(const fs::path& root) {
  std::size_t left = unlimited;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    const bool is_version_1 = controllers.find("memory") != std::string::npos;
    if (!is_version_1 && !controllers.empty()) continue;
    fs::path group = root / "sys/fs/cgroup" / controllers;
    left = std::min(left, left_in_group(group, is_version_1));
    for (const fs::path& name : fs::path(path).relative_path()) {
      left = std::min(left, left_in_group(group /= name, is_version_1));
    }
  }
  return left;
}

struct Machine {
  std::size_t resident;
  std::size_t available;
  std::size_t beside_arrays;
};

Machine look_at_machine() {
  const std::size_t resident = resident_bytes();
  return {resident, available_memory(), resident - std::min(resident, mapped_array_bytes())};
}

/// Looking takes longer than a small run does.
Machine recent_machine() {
  static std::mutex mutex;
  static std::chrono::steady_clock::time_point stale_at;
  static Machine machine;
  const std::scoped_lock lock(mutex);
  if (const auto now = std::chrono::steady_clock::now(); now >= stale_at) {
    machine = look_at_machine();
    stale_at = now + std::chrono::seconds(1);
  }
  return machine;
}

}  // namespace

std::size_t available_memory(const fs::path& root) {
  const auto kibibytes = number_in(root / "proc/meminfo", "MemAvailable:");
  const std::size_t swap = number_in(root / "proc/meminfo", "SwapFree:").value_or(0);
  return std::min(kibibytes ? (*kibibytes + swap) << 10 : unlimited, left_in_groups(root));
}

int threads_within(std::size_t memory_limit) {
  return static_cast<int>(std::clamp<std::size_t>(memory_limit / (8 * bytes_per_thread), 2, 1024));
}

MemoryBudget::MemoryBudget(std::optional<std::size_t> limit, int ranks_on_host) {
  if (limit) release_spare_host_memory();
  const Machine machine = limit ? look_at_machine() : recent_machine();
  const std::size_t available = machine.resident + machine.available / ranks_on_host;
  const std::size_t total = std::min(limit.value_or(unlimited), available);
  const std::string name = limit == total ? "the memory limit of " + format_bytes(total)
                                          : "the " + format_bytes(total) + " that are available";
  const std::size_t margin = total / 32 + bytes_per_thread * (thread_count() + 1);
  const std::size_t overhead = machine.beside_arrays + margin;
  counts_arrays_only_ = total < overhead + least_room;
  room_ = counts_arrays_only_ ? std::min(total, least_room) : total - overhead;
  // What is resident already includes some of what the margin is for.
  limit_.emplace(room_, counts_arrays_only_ ? unlimited : total - margin / 2, name);
}

std::size_t MemoryBudget::spill_threshold() const {
  // Pages of spilled arrays are resident for a moment.
  return room_ - std::min(room_ / 3, 96 * mebibyte);
}

}  // namespace sluice::detail
