#include <sluice/algorithms/error.hpp>
#include <sluice/filters/contour.hpp>
#include <sluice/filters/slice/slice_kernels.hpp>

#include <algorithm>

namespace sluice {
namespace {

/// Heights fall along the normal, so that the triangles, which face lower values, face along it.
Dataset cut(const Dataset& input, const SliceOptions& options, const Device& device) {
  const Vector gradient = well_scaled(options.normal) * -1;
  std::vector<double> levels;
  levels.reserve(options.origins.size());
  for (const auto& origin : options.origins) levels.push_back(dot(gradient, as_vector(origin)));
  return slice_on(device, input, gradient, levels);
}

}  // namespace

void check(const SliceOptions& options) {
  if (options.count && options.origin) throw UsageError("give origin or count, not both");
  check(ContourOptions{.count = options.count});
  check_direction(options.normal, "normal");
  if (options.origin) check_position(*options.origin, "origin");
  for (const auto& origin : options.origins) check_position(origin, "origin");
}

SliceOptions settled(SliceOptions options, const Reach& reach) {
  if (!options.origins.empty()) return options;
  const Vector normal = well_scaled(options.normal);
  if (options.count && !reach.empty()) {
    for (const Number level : spread_values(*options.count, reach.min[3], reach.max[3])) {
      const auto [x, y, z] = normal * (static_cast<double>(level) / dot(normal, normal));
      options.origins.push_back({x, y, z});
    }
    return options;
  }
  options.origins = {options.origin.value_or(reach.centre())};
  // A plane along a layer of points takes the faces of the cells in front of it, so at the far end
  // of the data it has to turn round.
  const double rounding = 1.2e-7 * std::max(std::abs(reach.min[3]), std::abs(reach.max[3]));
  const double far_end = reach.max[3] - std::min(rounding, 1e-4 * (reach.max[3] - reach.min[3]));
  if (dot(normal, as_vector(options.origins[0])) >= far_end) {
    for (double& part : options.normal) part = -part;
  }
  return options;
}

Dataset slice(const Dataset& input, const SliceOptions& options, const Device& device) {
  check(options);
  const Dataset carried = keep_fields(input, options.carry);
  if (!options.origins.empty()) return cut(carried, options, device);
  return cut(carried, settled(options, reach_of(input, well_scaled(options.normal), device)),
             device);
}

}  // namespace sluice
