#include <sluice/algorithms/error.hpp>
#include <sluice/filters/crop/crop_kernels.hpp>

#include <fmt/ranges.h>

#include <algorithm>

namespace sluice {
namespace {

Window points_in(const Extent& extent, const CropOptions& options) {
  Window window;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Id own_last = extent.first[axis] + extent.size[axis] - 1;
    const Id first = options.extent ? std::max((*options.extent)[2 * axis], extent.first[axis])
                                    : extent.first[axis];
    const Id last = options.extent ? std::min((*options.extent)[2 * axis + 1], own_last) : own_last;
    if (last < first) return {{{0, 0, 1, 0}, {0, 0, 1, 0}, {0, 0, 1, 0}}};
    const Id stride = options.stride[std::min(axis, options.stride.size() - 1)];
    const Id count = (last - first) / stride + 1;
    window[axis] = {extent.size[axis], first - extent.first[axis], count > 1 ? stride : 1, count};
  }
  return window;
}

/// A single layer of points takes the layer of cells after it, or else the last.
Window cells_in(Window points) {
  for (Stretch& axis : points) {
    if (axis.count == 0) continue;
    axis.length = std::max<Id>(axis.length - 1, 1);
    axis.first = std::min(axis.first, axis.length - 1);
    axis.count = std::max<Id>(axis.count - 1, 1);
  }
  return points;
}

/// Indices stay as they are, or with a stride are divided by it.
Extent narrowed(const Extent& whole, const Window& window) {
  Extent extent;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    extent.size[axis] = window[axis].count;
    extent.first[axis] = (whole.first[axis] + window[axis].first) / window[axis].stride;
  }
  return extent;
}

Geometry cropped(Image image, const Window& window, const Device&) {
  const Extent extent = narrowed(image.extent, window);
  std::array<double, 3> to_origin{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    to_origin[axis] =
        static_cast<double>(window[axis].first - extent.first[axis] * window[axis].stride);
  }
  image.origin = image.position(to_origin);
  for (std::size_t axis = 0; axis < 3; ++axis)
    image.spacing[axis] *= static_cast<double>(window[axis].stride);
  image.extent = extent;
  return image;
}

Geometry cropped(RectilinearGrid grid, const Window& window, const Device& device) {
  grid.extent = narrowed(grid.extent, window);
  for (std::size_t axis = 0; axis < 3; ++axis)
    grid.coordinates[axis] = crop_on(device, grid.coordinates[axis], 1, Window{window[axis]});
  return grid;
}

Geometry cropped(const CurvilinearGrid& grid, const Window& window, const Device& device) {
  return CurvilinearGrid{narrowed(grid.extent, window), crop_on(device, grid.points, 3, window)};
}

Fields cropped(Fields fields, const Window& window, const Device& device) {
  for (Field& field : fields)
    field.values = crop_on(device, field.values, field.components, window);
  return fields;
}

}  // namespace

void check(const CropOptions& options) {
  const std::vector<Id>& stride = options.stride;
  if ((stride.size() != 1 && stride.size() != 3) || std::ranges::min(stride) < 1) {
    throw UsageError(fmt::format("stride takes one or three numbers of at least 1, not {}",
                                 fmt::join(stride, ",")));
  }
  for (std::size_t first = 0; options.extent && first < 6; first += 2) {
    if ((*options.extent)[first] <= (*options.extent)[first + 1]) continue;
    throw UsageError(fmt::format(
        "extent {} runs backward; it is the first and last i, the first and last j, and then k",
        fmt::join(*options.extent, ",")));
  }
}

Dataset crop(const Dataset& input, const CropOptions& options, const Device& device) {
  check(options);
  const Extent* extent = extent_of(input.geometry);
  if (extent == nullptr) {
    throw Error(
        "crop takes indices, which only images and grids have; for a mesh use clip with a box");
  }
  const Window points = points_in(*extent, options);
  const Dataset carried = keep_fields(input, options.carry);
  const Geometry geometry = std::visit(
      [&]<class Kind>(const Kind& grid) -> Geometry {
        if constexpr (std::is_same_v<Kind, Mesh>) {
          return grid;
        } else {
          return cropped(grid, points, device);
        }
      },
      input.geometry);
  return {geometry, cropped(carried.point_fields, points, device),
          cropped(carried.cell_fields, cells_in(points), device), input.global_fields};
}

}  // namespace sluice
