#pragma once

#include <sluice/data/cell_type.hpp>

#include <bitset>
#include <vector>

namespace sluice {

/// A bit for each CellType.
using CellTypeSet = std::bitset<256>;

std::vector<CellType> members_of(const CellTypeSet& types);

bool has_dimension(const CellTypeSet& types, int dimension);

/// Throws Error, which names `filter` and the type, unless all can be divided into linear cells.
void require_subdivision(const CellTypeSet& types, std::string_view filter);

/// Whether some are neither polyhedra nor have a CellShape.
bool needs_linearizing(const CellTypeSet& types);

}  // namespace sluice
