#pragma once

#include <sluice/algorithms/function_ref.hpp>
#include <sluice/filters/pieces/slabs.hpp>
#include <sluice/io/files.hpp>

namespace sluice::io {

/// An open file of one grid, any slab of which can be read by itself.
struct GridFile {
  Extent extent;
  /// About what is read for each, of the fields that it was opened for.
  std::size_t bytes_per_point = 0;
  /// Validates, and names the file in its errors.
  std::function<Dataset(const Slab&, const ReadOptions&)> read;
};

/// A slab of a grid that is stored as pieces of these extents. Only those that reach into it are
/// opened.
Dataset slab_from_pieces(const Extent& whole, const Slab& slab, std::span<const Extent> pieces,
                         FunctionRef<GridFile(std::size_t)> open, const ReadOptions& options);

}  // namespace sluice::io
