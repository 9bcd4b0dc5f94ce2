#pragma once

#include <sluice/data/field_choice.hpp>

namespace sluice {

struct NormalsOptions {
  bool point_normals = true;
  bool cell_normals = true;
  /// Turns polygons over until each faces as the first of its shell does. A shell is what hangs
  /// together across edges that just two polygons share.
  bool consistent_normals = true;
  /// Also turns each shell so that it faces outward.
  bool auto_orient_normals = false;
  /// Turns everything over in the end.
  bool flip_normals = false;
  /// Gives a point a copy for each fan of polygons around it that has no sharp edge.
  bool split_vertices = false;
  /// An edge is sharp if its polygons' normals differ by more than this many degrees.
  double feature_angle = 30;
  FieldNames carry;
};

/// Throws UsageError for options that are wrong whatever the data.
void check(const NormalsOptions& options);

/// The dataset's surface with the float32 point and cell fields `Normals`, which follow the
/// polygons' winding. A point's is the mean direction of its polygons'. Strips become triangles.
/// Lines, vertices and polygons without area get 0.
Dataset normals(const Dataset& input, const NormalsOptions& options, const Device& device = cpu());

}  // namespace sluice
