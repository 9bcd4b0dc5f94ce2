#pragma once

// What VTK's filters of surfaces need before and after them.

#include <sluice/algorithms/function_ref.hpp>
#include <sluice/data/field_choice.hpp>

namespace sluice::io {

using Reshape = FunctionRef<Dataset(const Dataset&)>;

/// Applies `reshape` to the dataset's surface, moved into a box of unit size around the origin,
/// since VTK's filters have absolute tolerances and often give float32 points. Normals are made
/// anew afterwards. Throws Error for a coordinate that is not finite.
Dataset reshape_surface(const Dataset& input, const FieldNames& carry, Reshape reshape);

/// The same on triangles, for a filter that collapses edges. Where that folds two triangles onto
/// each other VTK drops only one, which opens a closed surface; this drops the other too.
/// Throws Error for lines and vertices.
Dataset collapse_edges(const Dataset& input, const FieldNames& carry, Reshape collapse);

}  // namespace sluice::io
