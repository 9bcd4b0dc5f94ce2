#pragma once

// Seeded datasets for the filters' property tests, and measures of surfaces.

#include "support/datasets.hpp"

#include <array>

namespace sluice::testing {

/// Whole numbers from 0 to `levels` - 1, so that there are ties.
std::vector<double> random_levels(Id count, int levels, unsigned seed);

/// With the active field `f`, and the int32 fields `point id` and `cell id`.
Dataset with_field(Geometry geometry, ValueType type, const std::vector<double>& values);

/// Sets the values on a 3D grid's boundary, so that every level set above `value` is closed.
std::vector<double> with_boundary(std::vector<double> values, const Extent& extent, double value);

/// A conforming mesh on the points of a grid of unit spacing. Its cubes are hexahedra, voxels or
/// polyhedra, or are cut into wedges, at random. Some cells and faces are inside out.
Mesh mixed_mesh(const Extent& extent, unsigned seed);

/// The same image as a rectilinear and a curvilinear grid.
std::vector<Geometry> every_grid_kind(const Extent& extent);

struct SurfaceMeasures {
  /// Directed edges that no edge in the opposite direction cancels.
  Id unmatched_edges = 0;
  Id unused_points = 0;
  Id collapsed_cells = 0;
  double length = 0;
  double area = 0;
  double volume = 0;
  /// The sum of the triangles' area vectors.
  std::array<double, 3> facing{};
};

SurfaceMeasures measure_surface(const Dataset& surface);

}  // namespace sluice::testing
