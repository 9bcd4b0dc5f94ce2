#pragma once

#include <sluice/filters/common/interpolate.hpp>
#include <sluice/filters/common/visibility.hpp>
#include <sluice/filters/contour/mesh_cases.hpp>

#include <array>

namespace sluice {

/// One isovalue, and the samples on each side of it. A tie is on both, and a sample that is not
/// finite on neither.
struct Level {
  Number value;
  BitField high;
  BitField low;
  /// As in Classified.
  BitField candidates;
};

/// What is needed beside the geometry.
struct Extras {
  bool stencils;
  bool source_cells;
  bool normals;
};

/// The contour at one isovalue, before any field is carried.
struct LevelSet {
  struct Primitives {
    AnyArray connectivity = Array<std::int32_t>();
    Array<Id> source_cells;
  };

  AnyArray points;
  AnyArray normals;
  Stencils stencils;
  /// Vertices, lines and triangles.
  std::array<Primitives, 3> primitives;
};

namespace SLUICE_DEVICE {

/// The grid has more than one point.
LevelSet contour_grid(const Geometry& grid, const AnyArray& scalars, const HiddenGridCells& hidden,
                      const Level& level, const Extras& extras);

/// The mesh's cells are of these `types`: polyhedra, and those that have a CellShape.
LevelSet contour_mesh(const Mesh& mesh, const CellTypeSet& types, const AnyArray& scalars,
                      const BitField& hidden, const Level& level, const Extras& extras);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
