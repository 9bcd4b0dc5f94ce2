#pragma once

#include <sluice/filters/common/grid_points.hpp>
#include <sluice/filters/common/interpolate.hpp>
#include <sluice/filters/contour/heights.hpp>

namespace sluice::SLUICE_DEVICE {

/// The gradients' directions downhill, at points between two of a grid's.
AnyArray grid_normals(const Lattice& lattice, const GridPoints& points, const Heights& heights,
                      const Stencils& stencils);

}  // namespace sluice::SLUICE_DEVICE
