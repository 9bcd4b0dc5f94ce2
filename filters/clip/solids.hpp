#pragma once

// Filling a small polyhedron with tetrahedra, pyramids, wedges and hexahedra.

#include <sluice/filters/common/subdivision.hpp>
#include <sluice/filters/common/vector.hpp>

#include <functional>

namespace sluice {

/// The nodes of a triangle or a quad, anticlockwise as seen from outside.
using Facet = std::vector<int>;
using NodePosition = std::function<Vector(int)>;

bool has_volume(const std::vector<Facet>& facets, const NodePosition& position);

/// One or two cells whose outer faces are the facets; none if there are no such cells.
std::vector<Subdivision::Piece> fit_cells(const std::vector<Facet>& facets,
                                          const NodePosition& position);

/// A tetrahedron or a pyramid on each facet that does not have the tip itself.
std::vector<Subdivision::Piece> cones_to(int tip, const std::vector<Facet>& facets);

void turn_inside_out(Subdivision::Piece& solid);

}  // namespace sluice
