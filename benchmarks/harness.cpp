#include "harness.hpp"

#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/monitor.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

namespace sluice::bench {
namespace {

std::string three_digits(double value) {
  return value >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:#.3g}", value);
}

class KernelTimer final : public Monitor {
 public:
  explicit KernelTimer(const Device& device) : device_(device) {}

  void step_started(std::string_view name, std::size_t /*size*/) override {
    device_.synchronize();
    const auto now = std::chrono::steady_clock::now();
    if (!running_.empty()) {
      const std::chrono::duration<double, std::milli> taken = now - start_;
      times_ += fmt::format("; {} {}", running_, three_digits(taken.count()));
    }
    running_ = name;
    start_ = now;
  }

  const std::string& finish() {
    step_started("", 0);
    return times_;
  }

 private:
  const Device& device_;
  std::string running_;
  std::chrono::steady_clock::time_point start_;
  std::string times_;
};

}  // namespace

Suite::Suite(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    const bool has_value = i + 1 < argc;
    if (argument == "--device" && has_value) {
      device_ = argv[++i];
    } else if (argument == "--threads" && has_value) {
      threads_ = std::stoi(argv[++i]);
    } else if (argument == "--runs" && has_value) {
      runs_ = std::max(std::stoi(argv[++i]), 1);
    } else if (argument == "--no-peer") {
      with_peer_ = false;
    } else if (argument == "--kernels") {
      with_kernels_ = true;
    } else if (argument.starts_with("--")) {
      fmt::print(
          stderr,
          "usage: {} [TEXT]... [--device NAME] [--threads N] [--runs N] [--no-peer] [--kernels]\n",
          argv[0]);
      std::exit(2);
    } else {
      texts_.push_back(argument);
    }
  }
}

bool Suite::wants(const std::string& job) const {
  return texts_.empty() || std::ranges::any_of(texts_, [&](const std::string& text) {
           return job.find(text) != std::string::npos;
         });
}

double Suite::median(const std::function<double()>& measure) const {
  const double warm_up = measure();
  const int runs = warm_up > 1000 ? std::min(runs_, 3) : warm_up < 1 ? 15 * runs_ : runs_;
  std::vector<double> times(runs);
  std::ranges::generate(times, measure);
  std::ranges::sort(times);
  return times[times.size() / 2];
}

std::string Suite::kernel_times(const std::function<void()>& work) const {
  if (!with_kernels_) return "";
  KernelTimer timer(device());
  const MonitorScope scope(timer);
  work();
  return timer.finish();
}

void Suite::print(const Row& row) {
  constexpr auto line = "| {:<40} | {:>10} | {:<28} | {:>8} | {:>6} | {:<14} | {} |\n";
  if (!std::exchange(has_heading_, true)) {
    fmt::print("On {} ({}).\n\n", device_, device().description());
    fmt::print(line, "Job", "Sluice, ms", "Peer", "Peer, ms", "Ratio", "Target", "Remark");
    fmt::print("|---|--:|---|--:|--:|---|---|\n");
  }
  const double ratio = row.peer_milliseconds.value_or(0) / row.milliseconds;
  std::string target;
  if (row.target_ratio && row.peer_milliseconds) {
    target = fmt::format("{}x{}", *row.target_ratio, ratio < *row.target_ratio ? " MISSED" : "");
  } else if (row.target_milliseconds) {
    target = fmt::format("{} ms{}", *row.target_milliseconds,
                         row.milliseconds > *row.target_milliseconds ? " MISSED" : "");
  }
  const bool has_peer = row.peer_milliseconds.has_value();
  fmt::print(line, row.job, three_digits(row.milliseconds), has_peer ? row.peer : "",
             has_peer ? three_digits(*row.peer_milliseconds) : "",
             has_peer ? three_digits(ratio) + "x" : "", target, row.remark);
  std::fflush(stdout);
}

int Suite::run(const std::function<void()>& jobs) const {
  try {
    run_with_threads(threads_, jobs);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "bench: {}\n", error.what());
    return 1;
  }
}

}  // namespace sluice::bench
