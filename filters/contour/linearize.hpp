#pragma once

#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/dataset.hpp>
#include <sluice/filters/common/bounds.hpp>
#include <sluice/filters/common/cell_lists.hpp>

namespace sluice {

/// A mesh with the values to contour, which are not among its fields.
struct ScalarMesh {
  Dataset dataset;
  AnyArray scalars;
};

namespace SLUICE_DEVICE {

/// Replaces strips, polylines, polygons and higher-order cells with linear ones. Cells that are
/// hidden, hold a sample that is not finite, or cannot reach the range of `levels` are left out.
/// `chosen` is passed on to `interpolate`, for the points that some cells add.
ScalarMesh linearize(const ScalarMesh& input, const Bounds& levels, const std::string& chosen);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
