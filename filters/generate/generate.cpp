#include <sluice/algorithms/error.hpp>
#include <sluice/filters/generate/generate_kernels.hpp>
#include <sluice/filters/pieces/slabs.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace sluice {
namespace {

Extent extent_for(const std::vector<Id>& size) {
  if (size.size() == 1) return {{size[0], size[0], size[0]}};
  return {{size[0], size[1], size[2]}};
}

}  // namespace

void check(const GenerateOptions& options) {
  if (options.size.size() != 1 && options.size.size() != 3) {
    throw UsageError(fmt::format("size takes one number or three, not {}", options.size.size()));
  }
  const Id least = options.cells == GeneratedCells::image ? 1 : 2;
  double points = 1;
  for (const Id side : extent_for(options.size).size) {
    if (side < least)
      throw UsageError(fmt::format("size must be at least {}, not {}", least, side));
    if (options.cells == GeneratedCells::quadratic_tetrahedra && side % 2 == 0)
      throw UsageError(fmt::format("size must be odd for quadratic cells, not {}", side));
    points *= static_cast<double>(side);
  }
  if (points > 0x1p48) {
    throw UsageError(
        fmt::format("a size of {} makes more than 2^48 points", fmt::join(options.size, ",")));
  }
  if (!std::isfinite(options.periods)) {
    throw UsageError(fmt::format("periods must be finite, not {}", options.periods));
  }
}

Dataset generate(const GenerateOptions& options, const Device& device) {
  check(options);
  const Extent extent = extent_for(options.size);
  return generate_on(device, extent, 0, extent.point_count(), options);
}

std::shared_ptr<Division> generate_in_pieces(const GenerateOptions& options) {
  if (options.cells != GeneratedCells::image) return nullptr;
  const Extent whole = extent_for(options.size);
  return divide_grid(whole, sizeof(float), [=](const Slab& slab, const PieceRequest& request) {
    Dataset part =
        generate_on(*request.device, whole, slab.points.begin, slab.points.size(), options);
    part.geometry = Image{slab.extent};
    return part;
  });
}

}  // namespace sluice
