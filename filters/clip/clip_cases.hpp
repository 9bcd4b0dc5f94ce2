#pragma once

#include <sluice/filters/common/subdivision.hpp>
#include <sluice/filters/contour/cases.hpp>

namespace sluice {

/// Which side of a cut to keep. A corner that ties with the value counts as above.
enum class KeptSide : std::uint8_t { above, below, both };

/// How one cell lies to a cut.
struct ClipState {
  CellType type;
  /// A bit per corner. Tied corners are high too.
  unsigned high;
  unsigned tied;
  /// Whether the pieces are to be turned inside out.
  bool is_mirrored;
  KeptSide kept;

  auto operator<=>(const ClipState&) const = default;
};

/// The pieces of a cell. Their nodes are its corners, then from `first_crossing` on the points on
/// its edges, and from `first_centre` on the added ones.
struct ClipCase {
  static constexpr int first_crossing = 8;
  static constexpr int first_centre = 32;

  std::vector<CrossedEdge> crossings;
  Subdivision subdivision;
};

/// For a cell with a CellShape of up to eight corners; made once, when it is first asked for.
///
/// The cut has the contour's loops. How a face is divided depends on the
/// face alone, so the pieces of neighbouring cells fit together, as do those of the two sides.
const ClipCase& clip_case(const ClipState& state);

}  // namespace sluice
