#pragma once

#include <sluice/filters/common/subdivision.hpp>

namespace sluice {

/// A layout's patches lie this far apart in a table.
inline constexpr int patches_per_layout = 8;

/// Each side of a 3D cell, or else the whole cell, as cells that a surface can hold. Curved ones
/// become triangles or lines over the nodes that they have. A polyhedron's are left empty.
std::array<Subdivision, patches_per_layout> patches_of(const CellLayout& layout);

}  // namespace sluice
