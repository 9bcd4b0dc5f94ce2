#pragma once

#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/kokkos/space.hpp>

#include <string>

namespace sluice::on_kokkos::detail {

/// The most threads to a block that every GPU runs, whatever registers the worklet needs.
inline constexpr Id largest_gpu_tile = 256;

constexpr Kokkos::Iterate iterate_in(Order order) {
  return order == Order::first_fastest ? Kokkos::Iterate::Left : Kokkos::Iterate::Right;
}

/// Kokkos counts from 0, since its older versions take no negative bound.
template <std::size_t rank, class Worklet>
struct FromLowerBounds {
  MdIndex<rank> lower;
  WithIndices<Worklet> visit;

  template <class... Indices>
  SLUICE_FUNCTION void operator()(Indices... indices) const {
    MdIndex<rank> index{static_cast<Id>(indices)...};
    for (std::size_t axis = 0; axis < rank; ++axis) index[axis] += lower[axis];
    visit(index);
  }
};

/// Kokkos aborts on a tile that makes too large a block. It lays the last axes along the block's z,
/// which holds 64 threads.
template <std::size_t rank>
bool fits_gpu_block(const MdIndex<rank>& tile, Id volume) {
  const Id depth = rank == 2 ? 1 : tile[rank - 1] * (rank == 6 ? tile[rank - 2] : 1);
  return volume <= largest_gpu_tile && depth <= 64;
}

template <std::size_t rank, Order between_tiles, Order within_tile, class Worklet>
void for_each_in_tiles(const Kernel& kernel, const Tiling<rank, between_tiles, within_tile>& tiling,
                       const Worklet& worklet) {
  using Policy =
      Kokkos::MDRangePolicy<Space,
                            Kokkos::Rank<rank, iterate_in(between_tiles), iterate_in(within_tile)>,
                            Kokkos::IndexType<Id>>;
  MdIndex<rank> lengths = tiling.tile;
  if (!runs_on_host && !fits_gpu_block(lengths, tiling.tile_volume)) {
    if (tiling.is_tile_given) {
      throw Error("the GPU cannot run " + std::string(kernel.name) + " in this tile; the most is " +
                  std::to_string(largest_gpu_tile) + " items, and 64 along the last axes");
    }
    lengths[rank - 1] = std::min<Id>(lengths[rank - 1], 32);
    if (rank == 6) lengths[rank - 2] = std::min(lengths[rank - 2], 64 / lengths[rank - 1]);
  }
  typename Policy::point_type zero{};
  typename Policy::point_type extent{};
  typename Policy::tile_type tile{};
  for (std::size_t axis = 0; axis < rank; ++axis) {
    extent[axis] = tiling.extent[axis];
    tile[axis] = lengths[axis];
  }
  const KernelScope scope(kernel, tiling.item_count);
  Kokkos::parallel_for(kernel.name, Policy(zero, extent, tile),
                       FromLowerBounds<rank, Worklet>{tiling.lower, {worklet}});
}

}  // namespace sluice::on_kokkos::detail
