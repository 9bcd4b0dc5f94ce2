#pragma once

#include <sluice/dataflow/run.hpp>

#include <chrono>
#include <mutex>
#include <string_view>

namespace sluice::cli {

/// Writes to standard output. Throws Error if that fails, as on a full disk.
void print(std::string_view text);

/// Standard error: remarks, and the progress of long work, as a bar on a terminal and as a line now
/// and then elsewhere. Thread-safe.
class Console {
 public:
  explicit Console(bool is_quiet);
  ~Console() { clear_progress(); }

  /// One line, after "sluice: ".
  void remark(std::string_view text);
  /// Call this often: it draws only when it is time to.
  void show(const Progress& progress);
  void clear_progress();

 private:
  using Clock = std::chrono::steady_clock;

  void erase_bar();

  bool is_quiet_;
  bool is_terminal_;
  std::mutex mutex_;
  Clock::time_point next_showing_;
  bool has_bar_ = false;
};

}  // namespace sluice::cli
