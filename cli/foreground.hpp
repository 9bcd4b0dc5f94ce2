#pragma once

#include <sluice/dataflow/run.hpp>

#include "console.hpp"

namespace sluice::cli {

/// The run was stopped by this signal.
struct Interrupted {
  int signal;

  int exit_status() const { return 128 + signal; }
};

/// Runs a graph once, keeping no result past its last use, while showing its progress. On Ctrl-C it
/// throws Interrupted, or ends the process if the work does not stop in time.
Report run_in_foreground(const Graph& graph, const RunOptions& options, Console& console);

}  // namespace sluice::cli
