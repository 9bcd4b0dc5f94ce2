#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/md_range.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace sluice::detail {
namespace {

/// A CPU thread wants long rows. A GPU wants a warp along the fastest axis, and a block in all.
void choose_tile(std::span<const Id> extent, Order order, bool for_gpu, std::span<Id> tile) {
  Id room = for_gpu ? 256 : Kernel::default_grain;
  for (std::size_t place = 0; place < tile.size(); ++place) {
    const std::size_t axis = axis_at(place, tile.size(), order);
    tile[axis] = std::clamp<Id>(extent[axis], 1, for_gpu && place == 0 ? 32 : room);
    room /= tile[axis];
  }
  tile[axis_at(0, tile.size(), order)] *= room;
}

}  // namespace

void settle_tile(const Kernel& kernel, std::span<const Id> extent, Order order, bool for_gpu,
                 std::span<Id> tile) {
  if (std::ranges::all_of(tile, [](Id length) { return length == 0; })) {
    choose_tile(extent, order, for_gpu, tile);
  } else if (std::ranges::min(tile) < 1) {
    throw Error(fmt::format("{} cannot run in tiles of {}: each length must be at least 1",
                            kernel.name, fmt::join(tile, " x ")));
  }
  for (std::size_t axis = 0; axis < tile.size(); ++axis) {
    tile[axis] = std::clamp<Id>(extent[axis], 1, tile[axis]);
  }
}

Id volume_of(const Kernel& kernel, std::span<const Id> lengths) {
  if (std::ranges::min(lengths) == 0) return 0;
  Id volume = 1;
  for (const Id length : lengths) {
    if (__builtin_mul_overflow(volume, length, &volume)) {
      throw Error(fmt::format("{} cannot run over {} items: that is 2^63 or more", kernel.name,
                              fmt::join(lengths, " x ")));
    }
  }
  return volume;
}

}  // namespace sluice::detail
