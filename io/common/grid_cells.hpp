#pragma once

#include <sluice/data/cells.hpp>

#include <span>

// Voxels and pixels, which many programs lack, as hexahedra and quads. The two orders of corners
// differ by a swap, so the same functions lead back.

namespace sluice::io {

struct Retyping {
  CellType from;
  CellType to;
};

/// Those that apply to the cells: voxels to hexahedra, and pixels to quads.
std::vector<Retyping> general_types_for(const Cells& cells);

/// The cells with their new types, but their corners still in the old order.
Cells with_types(Cells cells, std::span<const Retyping> changes);

/// Puts the part of the connectivity from `begin` to `end` in `target`, in the new order. For the
/// whole of it, `target` may be the connectivity itself.
void reorder_corners(const Cells& cells, std::span<const Retyping> changes, Id begin, Id end,
                     void* target);

/// A copy with both changes made.
Cells retyped(const Cells& cells, std::span<const Retyping> changes);

}  // namespace sluice::io
