#pragma once

#include <sluice/algorithms/function_ref.hpp>
#include <sluice/dataflow/plan.hpp>

namespace sluice::detail {

/// Calls `work` for each node that `is_due`, after those of its inputs that are. Up to `lanes` run
/// at once, on threads that each have `threads` for their kernels. Of those that are ready, the
/// first in the plan goes first.
///
/// After a failure no more work is begun, and it is rethrown once all that has begun is over.
void run_in_order(const Plan& plan, const std::vector<bool>& is_due, int lanes, int threads,
                  FunctionRef<void(NodeId)> work);

}  // namespace sluice::detail
