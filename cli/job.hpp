#pragma once

#include <sluice/dataflow/pieces/team.hpp>

#include "command_line.hpp"

namespace sluice::cli {

/// Carries out a chain, `run` or `info`, and returns the exit status. Only the leader prints.
int run_job(const Invocation& invocation, Team& team);

}  // namespace sluice::cli
