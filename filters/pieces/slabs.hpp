#pragma once

#include <sluice/dataflow/pieces/division.hpp>

namespace sluice {

/// Whole rows, or whole planes, of a grid, whose points and cells therefore follow each other.
struct Slab {
  Slab(const Extent& whole, const Extent& part);

  Extent extent;
  /// The axis along which it is part of the whole: the last that is not flat.
  int axis;
  /// The ids in the whole of its points and its cells, and its place along the axis.
  Span points;
  Span cells;
  Span planes;
};

/// Returns the grid of that slab, with the fields that are asked for.
using SlabReader = std::function<Dataset(const Slab&, const PieceRequest&)>;

/// A grid in layers of cells. Null for a grid along one axis.
std::shared_ptr<Division> divide_grid(const Extent& whole, std::size_t bytes_per_point,
                                      SlabReader read);

/// The grid that the piece with this halo is a slab of.
const Extent& whole_extent(const Halo& halo);

/// That part of a grid, whose arrays it shares: in `memory` where it can, and else on the host.
Dataset slab_of(const Dataset& grid, const Slab& slab, Memory& memory = host_memory());

}  // namespace sluice
