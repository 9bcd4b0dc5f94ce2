#pragma once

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
/// If asked to, sends it Ctrl-C after that many milliseconds.
ProcessCost run_sluice(const std::filesystem::path& folder, const std::string& arguments,
                       std::optional<double> interrupt_after = {});

}  // namespace sluice::bench
