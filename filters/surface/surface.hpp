#pragma once

#include <sluice/data/field_choice.hpp>

namespace sluice {

struct SurfaceOptions {
  /// Cuts quads, polygons and strips into triangles.
  bool triangles = false;
  /// Adds the fields vtkOriginalPointIds and vtkOriginalCellIds, of the input's ids.
  bool ids = false;
  FieldNames carry;
};

/// The faces of 3D cells that no other cell shares, facing outward, together with the cells of
/// fewer dimensions. Points keep their order, and unused ones are dropped.
Dataset surface(const Dataset& input, const SurfaceOptions& options, const Device& device = cpu());

}  // namespace sluice
