#pragma once

#include <sluice/filters/common/interpolate.hpp>
#include <sluice/filters/common/vector.hpp>
#include <sluice/filters/common/visibility.hpp>
#include <sluice/filters/contour/mesh_cases.hpp>

#include <array>
#include <optional>
#include <span>

namespace sluice {

/// One isovalue, and the samples on each side of it. A tie is on both, and a sample that is not
/// finite on neither.
struct Level {
  Number value;
  BitField high;
  BitField low;
  /// As in Classified.
  BitField candidates;
  /// For a grid whose samples are not stored, because each is dot(gradient, position).
  std::optional<Vector> gradient;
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

/// Closes a level set, which has its stencils, along the boundary of what it was made from.
void add_caps(const Dataset& source, const AnyArray& scalars, const Level& level,
              const Extras& extras, LevelSet& set);

/// Sets each point's normal to the mean of those of its triangles, if it has any.
void average_normals(const AnyArray& triangles, const AnyArray& points, AnyArray& normals);

/// One surface, with the fields of `source`. `chosen` is passed on to `interpolate`.
Dataset join_level_sets(const Dataset& source, std::span<const LevelSet> sets,
                        const std::string& chosen);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
