#pragma once

// The first step of threshold and contour: from a field's values to bits. It is the only step that
// reads all the values, and with an index not even that.

#include <sluice/filters/common/range_index.hpp>

#include <vector>

namespace sluice {

/// The ranges that a filter tests values against, and which cells can matter to it.
struct Query {
  /// At most `most_intervals`, in groups of `group_size`.
  std::vector<Bounds> tests;
  int group_size = 1;
  /// A cell can matter if each test of some group passes at one of its points, or else, if this is
  /// set, if some test fails at one.
  bool seeks_failures = false;
};

struct Classified {
  /// For each test, the values that pass.
  std::vector<BitField> passing;
  /// What can matter; everything, if this is empty. `passing` is valid only for these.
  BitField candidates;
};

namespace SLUICE_DEVICE {

/// Every value, with no index.
std::vector<BitField> classify_all(const AnyArray& scalars, const RowLayout& layout,
                                   std::span<const Bounds> tests);

/// The values of a grid, whose bits follow the lattice of its points or that of its cells. The
/// candidates are words of the lattice of points, each with the seven words around its cells.
Classified classify_grid(const ChosenField& chosen, const AnyArray& scalars, const Lattice& points,
                         const Query& query, IndexUse use);

/// The values at a mesh's points. The candidates are runs of 64 cells. The query seeks no failures.
Classified classify_mesh(const ChosenField& chosen, const AnyArray& scalars, const Cells& cells,
                         const Query& query, IndexUse use);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
