#pragma once

#include <sluice/dataflow/pieces/team.hpp>

namespace sluice {

/// The ranks that mpirun or srun has started this process among, all of which must have been given
/// the same `command`. If it has not, or SLUICE_MPI is `off`, the process alone, and MPI is not
/// loaded. Call it once, before there are other threads. Throws Error.
Team& join_team(const std::vector<std::string>& command);

}  // namespace sluice
