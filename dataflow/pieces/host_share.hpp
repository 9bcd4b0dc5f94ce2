#pragma once

#include <sched.h>

#include <span>

// How the ranks on one host share it.

namespace sluice::detail {

/// The threads of a rank that may run on `mine`: each core is divided among the ranks, of `all`,
/// that may run on it.
int fair_threads(const cpu_set_t& mine, std::span<const cpu_set_t> all);

/// Leaves the process one of the GPUs that it can see, in turn by rank. Call it before CUDA starts.
void take_gpu(int rank_on_host);

}  // namespace sluice::detail
