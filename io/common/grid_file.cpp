#include <sluice/io/common/grid_file.hpp>
#include <sluice/io/common/messages.hpp>
#include <sluice/io/common/pieces.hpp>
#include <sluice/io/common/source.hpp>

namespace sluice::io {
namespace {

/// The part of `extent` from one index to another along the axis; no value unless it has cells.
std::optional<Extent> between(Extent extent, int axis, Span indices) {
  const Id begin = std::max(extent.first[axis], indices.begin);
  const Id end = std::min(extent.first[axis] + extent.size[axis], indices.end);
  if (end - begin < 2 || extent.point_count() == 0) return std::nullopt;
  extent.first[axis] = begin;
  extent.size[axis] = end - begin;
  return extent;
}

}  // namespace

Dataset slab_from_pieces(const Extent& whole, const Slab& slab, std::span<const Extent> pieces,
                         FunctionRef<GridFile(std::size_t)> open, const ReadOptions& options) {
  // The slab's outer planes may belong to pieces that only touch it.
  const int axis = slab.axis;
  const Span reach{slab.extent.first[axis] - 1,
                   slab.extent.first[axis] + slab.extent.size[axis] + 1};
  std::vector<Dataset> parts;
  for (std::size_t index = 0; index < pieces.size(); ++index) {
    if (!between(pieces[index], axis, reach)) continue;
    const GridFile file = open(index);
    if (const auto part = between(file.extent, axis, reach)) {
      parts.push_back(file.read({file.extent, *part}, options));
    }
  }
  if (parts.empty()) fail("the pieces leave a gap in the grid");
  const Dataset wider = join_grids(parts, options.note);
  const Extent& extent = *extent_of(wider.geometry);
  if (extent != between(whole, axis, reach)) fail("the pieces do not make up the whole grid");
  return slab_of(wider, {extent, slab.extent});
}

std::optional<GridFile> Source::open_grid(const ReadOptions& /*options*/) const {
  return std::nullopt;
}

std::shared_ptr<Division> Source::divide(const ReadOptions& options,
                                         const Nesting& /*nesting*/) const {
  const std::optional<GridFile> grid = open_grid(options);
  if (!grid) return nullptr;
  return divide_grid(
      grid->extent, grid->bytes_per_point,
      [read = grid->read, step = options.step](const Slab& slab, const PieceRequest& request) {
        return read(slab, {step, request.fields, request.note});
      });
}

}  // namespace sluice::io
