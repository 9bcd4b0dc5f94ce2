#pragma once

#include <sluice/algorithms/memory_limit.hpp>

#include <optional>

namespace sluice::detail {

/// What a process can still take: the least of what the machine has available and what each of its
/// control groups allows. `root` is where /proc and /sys are.
std::size_t available_memory(const std::filesystem::path& root = "/");

/// The most threads whose own buffers leave room for data under that limit.
int threads_within(std::size_t memory_limit);

/// Holds a run to its memory limit, or else to its share of what is available, while it lives.
class MemoryBudget {
 public:
  MemoryBudget(std::optional<std::size_t> limit, int ranks_on_host);

  /// What the run's arrays may take.
  std::size_t room() const { return room_; }
  /// As in "the memory limit of 1 GiB".
  const std::string& name() const { return limit_->name; }
  /// Whether the limit is too low for the program itself, and so holds for the arrays alone.
  bool counts_arrays_only() const { return counts_arrays_only_; }

  /// Arrays go to `folder` once they come near the limit.
  SpillScope spill(const std::filesystem::path& folder) const {
    return {folder, spill_threshold()};
  }
  std::size_t spill_threshold() const;

 private:
  std::size_t room_;
  bool counts_arrays_only_ = false;
  std::optional<HostMemoryLimit> limit_;
};

}  // namespace sluice::detail
