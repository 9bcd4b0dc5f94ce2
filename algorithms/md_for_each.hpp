#pragma once

#include <sluice/algorithms/for_each.hpp>
#include <sluice/algorithms/md_range.hpp>

namespace sluice::SLUICE_DEVICE {
namespace detail {

/// A back end's for_each over a range that is not empty.
template <std::size_t rank, Order between_tiles, Order within_tile, class Worklet>
void for_each_in_tiles(const Kernel& kernel, const Tiling<rank, between_tiles, within_tile>& tiling,
                       const Worklet& worklet);

}  // namespace detail

/// Calls `worklet(i, j, ...)` once for each index of the range; otherwise as the plain for_each.
/// Throws Error for a tile that the device cannot run.
template <std::size_t rank, Order between_tiles, Order within_tile, class Worklet>
void for_each(const Kernel& kernel, const MdRange<rank, between_tiles, within_tile>& range,
              const Worklet& worklet) {
  const Tiling tiling(kernel, range, is_gpu);
  if (tiling.item_count > 0) detail::for_each_in_tiles(kernel, tiling, worklet);
}

/// Calls `worklet(i, j, k, flat)` for each item of a grid, whose flat index has i running fastest.
template <class Worklet>
void for_each_3d(const Kernel& kernel, const MdIndex<3>& size, const Worklet& worklet) {
  const Id row = size[0];
  const Id rows = size[1];
  for_each(kernel, MdRange<3>{.upper = size},
           [=] SLUICE_WORKLET(Id i, Id j, Id k) { worklet(i, j, k, i + row * (j + rows * k)); });
}

}  // namespace sluice::SLUICE_DEVICE

#if __has_include(SLUICE_BACK_END(md_for_each.hpp))
#include SLUICE_BACK_END(md_for_each.hpp)
#else
#include <sluice/algorithms/generic/md_for_each.hpp>
#endif
