#pragma once

// Cells of every type and datasets of every kind, of known size.

#include <sluice/filters/common/node_lattice.hpp>

#include "support/datasets.hpp"

namespace sluice::testing {

/// One cell over all the points, whose field is a coordinate.
Dataset one_cell(CellType type, const std::vector<double>& points, int axis,
                 std::vector<std::vector<Id>> faces = {});

/// The first nodes of a lattice, in a cell of unit size.
std::vector<double> positions(const std::vector<LatticeNode>& nodes, std::size_t count,
                              const std::array<double, 3>& degrees);

/// Adds the centre of each list of points.
std::vector<double> with_centres(std::vector<double> points,
                                 const std::vector<std::vector<int>>& groups);

/// Grids and meshes that fill the extent with unit cubes.
std::vector<Geometry> every_kind(const Extent& extent);

/// As with_field, of random_levels.
Dataset with_noise(const Geometry& geometry, int levels);

/// A prism or a cone that stands on the plane z = 0.
struct Solid {
  CellType type;
  std::vector<double> points;
  double base_area;
  double height = 1;
  bool is_cone = false;
};

/// All 3D cells but polyhedra, linear and curved.
std::vector<Solid> every_solid();

}  // namespace sluice::testing
