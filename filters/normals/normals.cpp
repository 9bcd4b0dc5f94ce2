#include <sluice/algorithms/error.hpp>
#include <sluice/filters/normals/normals_kernels.hpp>
#include <sluice/filters/surface.hpp>

#include <fmt/format.h>

#include <cmath>

namespace sluice {

void check(const NormalsOptions& options) {
  if (std::isnan(options.feature_angle) || options.feature_angle < 0 || options.feature_angle > 180)
    throw UsageError(
        fmt::format("feature_angle must be from 0 to 180 degrees, not {}", options.feature_angle));
}

Dataset normals(const Dataset& input, const NormalsOptions& options, const Device& device) {
  check(options);
  const Mesh* mesh = std::get_if<Mesh>(&input.geometry);
  const Dataset polygons = mesh != nullptr && (mesh->is_surface || mesh->cells.count == 0)
                               ? keep_fields(input, options.carry)
                               : surface(input, {.carry = options.carry}, device);
  return normals_on(device, polygons, options);
}

}  // namespace sluice
