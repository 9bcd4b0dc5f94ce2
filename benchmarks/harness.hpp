#pragma once

#include <sluice/algorithms/device.hpp>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace sluice::bench {

/// One line of a suite's table.
struct Row {
  std::string job;
  double milliseconds = 0;
  std::string peer;
  std::optional<double> peer_milliseconds;
  /// What is aimed at: a ratio to the peer, or else a time.
  std::optional<double> target_ratio;
  std::optional<double> target_milliseconds;
  std::string remark;
};

/// A suite's command line, `[TEXT]... [--device NAME] [--threads N] [--runs N] [--no-peer]
/// [--kernels]`, and its table, which is printed as Markdown.
class Suite {
 public:
  Suite(int argc, char** argv);

  /// Whether the job's name holds one of the texts, or none was given.
  bool wants(const std::string& job) const;
  bool wants_peer() const { return with_peer_; }
  const Device& device() const { return find_device(device_); }

  /// The median time of `work()` after a warm-up, in milliseconds. What it returns is destroyed
  /// outside the timed region. Work that takes seconds is repeated less.
  template <class Work>
  double time(const Work& work) const {
    return median([&] {
      const auto start = std::chrono::steady_clock::now();
      [[maybe_unused]] const auto result = work();
      const auto taken = std::chrono::steady_clock::now() - start;
      return std::chrono::duration<double, std::milli>(taken).count();
    });
  }

  /// The same for work that measures its own milliseconds.
  double median(const std::function<double()>& measure) const;

  /// With --kernels, runs `work` once more and lists the milliseconds from each kernel's start to
  /// the next one's. Else it is empty.
  std::string kernel_times(const std::function<void()>& work) const;

  void print(const Row& row);

  /// Runs the jobs on the threads asked for, and returns main's exit status.
  int run(const std::function<void()>& jobs) const;

 private:
  std::vector<std::string> texts_;
  std::string device_ = "cpu";
  int threads_ = 0;
  int runs_ = 7;
  bool with_peer_ = true;
  bool with_kernels_ = false;
  bool has_heading_ = false;
};

}  // namespace sluice::bench
