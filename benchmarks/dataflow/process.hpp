#pragma once

#include "harness.hpp"

#include <filesystem>
#include <optional>
#include <string>

namespace sluice::bench {

struct ProcessCost {
  /// From the start, or else from the interruption, to the end.
  double milliseconds;
  double peak_mebibytes;
  int exit_status;
};

/// Runs the `sluice` that was built with this benchmark, in `folder`, on the words of `arguments`.
/// If asked to, sends it Ctrl-C after that many milliseconds. `launcher` is words to put first.
ProcessCost run_sluice(const std::filesystem::path& folder, const std::string& arguments,
                       std::optional<double> interrupt_after = {},
                       const std::string& launcher = {});

/// The same, and throws Error unless it succeeds.
ProcessCost run_to_success(const std::filesystem::path& folder, const std::string& arguments,
                           const std::string& launcher = {});

/// Suite::run, with a folder that is removed afterwards.
int run_in_scratch_folder(const Suite& suite,
                          const std::function<void(const std::filesystem::path&)>& jobs);

}  // namespace sluice::bench
