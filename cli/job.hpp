#pragma once

#include "command_line.hpp"

namespace sluice::cli {

/// Carries out a chain, `run` or `info`, and returns the exit status.
int run_job(const Invocation& invocation);

}  // namespace sluice::cli
