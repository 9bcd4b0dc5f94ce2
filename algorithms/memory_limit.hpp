#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <thread>

// Keeping the host's arrays within a limit.

namespace sluice {

/// The memory that the process has resident.
std::size_t resident_bytes();

/// The part of it that large arrays hold, those kept for reuse included.
std::size_t mapped_array_bytes();

/// Throws OutOfMemory if that many more bytes would break a HostMemoryLimit. For memory that
/// another library is about to take.
void check_host_room(std::size_t bytes);

/// While it lives, host_memory() throws OutOfMemory rather than go past either figure.
class HostMemoryLimit {
 public:
  /// `limit_name` ends the error's message, as in "the memory limit of 1 GiB".
  HostMemoryLimit(std::size_t most_in_arrays, std::size_t most_resident, std::string limit_name);
  ~HostMemoryLimit();
  HostMemoryLimit(const HostMemoryLimit&) = delete;
  HostMemoryLimit& operator=(const HostMemoryLimit&) = delete;

  const std::size_t array_bytes;
  const std::size_t resident_bytes;
  const std::string name;
};

/// While it lives, those of the calling thread's large arrays that would take the total past
/// `threshold` lie in nameless files in `folder`, and the pages of all such arrays keep being
/// handed back to the system. For work that goes through its arrays in order, as a writer does.
class SpillScope {
 public:
  SpillScope(std::filesystem::path folder, std::size_t threshold);
  ~SpillScope();
  SpillScope(const SpillScope&) = delete;
  SpillScope& operator=(const SpillScope&) = delete;

  // The rest is for host_memory().

  /// The calling thread's innermost; null if it has none.
  static SpillScope* current();
  std::size_t threshold() const { return threshold_; }
  /// Throws Error if the disk has no room.
  void* map(std::size_t size);
  /// Returns false, and does nothing, for memory that is not from `map`.
  static bool unmap(void* data);

 private:
  void start_sweeping();

  std::filesystem::path folder_;
  std::size_t threshold_;
  SpillScope* outer_;
  std::jthread sweeper_;
};

}  // namespace sluice
