#pragma once

#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/dataset.hpp>
#include <sluice/filters/contour/mesh_cases.hpp>

#include <span>

namespace sluice {

/// A mesh with the values to contour, which are not among its fields.
struct ScalarMesh {
  Dataset dataset;
  AnyArray scalars;
};

namespace SLUICE_DEVICE {

CellTypeSet cell_types_of(const Cells& cells);

/// Replaces strips, polylines, polygons and higher-order cells with linear ones. Cells that are
/// hidden, hold a sample that is not finite, or cannot reach any of the `levels` are left out.
/// `chosen` is passed on to `interpolate`, for the points that some cells add.
ScalarMesh linearize(const ScalarMesh& input, std::span<const Number> levels,
                     const std::string& chosen);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
