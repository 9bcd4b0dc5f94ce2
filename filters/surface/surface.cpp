#include <sluice/filters/surface/surface_kernels.hpp>

namespace sluice {

Dataset surface(const Dataset& input, const SurfaceOptions& options, const Device& device) {
  return surface_on(device, keep_fields(input, options.carry), options);
}

}  // namespace sluice
