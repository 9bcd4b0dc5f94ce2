#pragma once

namespace sluice::SLUICE_DEVICE {

template <std::size_t rank, Order between_tiles, Order within_tile, class Worklet>
void detail::for_each_in_tiles(const Kernel& kernel,
                               const Tiling<rank, between_tiles, within_tile>& tiling,
                               const Worklet& worklet) {
  for_each({kernel.name, divide_rounding_up(kernel.grain, tiling.tile_volume)}, tiling.tile_count,
           [=] SLUICE_WORKLET(Id tile) { tiling.visit_tile(tile, WithIndices<Worklet>{worklet}); });
}

}  // namespace sluice::SLUICE_DEVICE
