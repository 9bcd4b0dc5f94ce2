#pragma once

#include <sluice/algorithms/cuda/launch_blocks.hpp>

namespace sluice::on_cuda::detail {

/// A block runs a tile, with a thread for each item.
template <class Tiles, class Worklet>
__global__ void tile_kernel(const __grid_constant__ Tiles tiling,
                            const __grid_constant__ WithIndices<Worklet> visit) {
  for (Id tile = blockIdx.x; tile < tiling.tile_count; tile += gridDim.x) {
    tiling.visit_item(tile, threadIdx.x, visit);
  }
}

template <std::size_t rank, Order between_tiles, Order within_tile, class Worklet>
void for_each_in_tiles(const Kernel& kernel, const Tiling<rank, between_tiles, within_tile>& tiling,
                       const Worklet& worklet) {
  // A block that takes several tiles works out its threads' places in them only once.
  const Id blocks = std::min(tiling.tile_count, 8 * resident_threads() / tiling.tile_volume + 1);
  launch_blocks(kernel, tiling.item_count, blocks, tiling.tile_volume,
                tile_kernel<Tiling<rank, between_tiles, within_tile>, Worklet>, tiling, {worklet});
}

}  // namespace sluice::on_cuda::detail
