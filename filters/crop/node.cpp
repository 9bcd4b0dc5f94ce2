#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/crop/crop_slab.hpp>

#include <fmt/format.h>

namespace sluice {
namespace {

using Options = CropOptions;

std::string describe_extent(Datasets blocks, const Options&, const Device&) {
  const auto& [size, first] = *extent_of(blocks.front()->geometry);
  return fmt::format("the grid's extent is {},{},{},{},{},{}", first[0], first[0] + size[0] - 1,
                     first[1], first[1] + size[1] - 1, first[2], first[2] + size[2] - 1);
}

const Registration node =
    Declare<Options>("crop", "Keeps a range of an image's or a grid's indices, or every n-th point")
        .parameter("extent", &Options::extent,
                   "The first and last i, j and k to keep, as i0,i1,j0,j1,k0,k1; by default all")
        .parameter("stride", &Options::stride,
                   "Keeps every n-th point: one number, or one per axis")
        .at_least(1)
        .carry(&Options::carry)
        .checked_by(check)
        .explains_empty(describe_extent)
        .in_pieces(crop_in_slabs)
        .maps(crop);

}  // namespace
}  // namespace sluice
