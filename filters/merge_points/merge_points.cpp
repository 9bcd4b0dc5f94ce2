#include <sluice/algorithms/error.hpp>
#include <sluice/filters/merge_points/merge_points_kernels.hpp>

#include <fmt/format.h>

#include <cmath>

namespace sluice {

void check(const MergePointsOptions& options) {
  if (!std::isfinite(options.tolerance) || options.tolerance < 0) {
    throw UsageError(
        fmt::format("tolerance must be finite and at least 0, not {}", options.tolerance));
  }
}

Dataset merge_points(const Dataset& input, const MergePointsOptions& options,
                     const Device& device) {
  check(options);
  return merge_points_on(device, keep_fields(input, options.carry), options,
                         index_type_for(input.point_count()));
}

}  // namespace sluice
