#pragma once

#include <sluice/dataflow/pieces/rule.hpp>
#include <sluice/filters/crop/crop.hpp>

namespace sluice {

/// For Declare::in_pieces. Each slab makes the cells that begin in it, and those are put together.
void crop_in_slabs(const CropOptions& options, PieceRule& rule);

}  // namespace sluice
