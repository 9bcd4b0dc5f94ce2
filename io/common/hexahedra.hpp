#pragma once

#include <sluice/data/dataset.hpp>

// Legacy files before version 5.1, and XML files before 2.1, list the last two edges of a
// higher-order hexahedron the other way round.

namespace sluice::io {

bool has_higher_order_hexahedra(const Geometry& geometry);

/// Changes the connectivity in place, so it is only for a dataset that has just been read.
void renumber_old_hexahedra(Dataset& dataset);

}  // namespace sluice::io
