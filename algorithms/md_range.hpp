#pragma once

#include <sluice/algorithms/divider.hpp>
#include <sluice/algorithms/kernel.hpp>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace sluice {

/// Which index changes from one item to the next.
enum class Order : std::uint8_t { first_fastest, last_fastest };

template <std::size_t rank>
using MdIndex = std::array<Id, rank>;

/// The indices from `lower` up to, but without, `upper`: none if that is so along any axis. They
/// are run a tile at a time. Tiles and orders change the speed, and never the result.
template <std::size_t rank, Order between_tiles = Order::first_fastest,
          Order within_tile = between_tiles>
  requires(rank >= 2 && rank <= 6)
struct MdRange {
  MdIndex<rank> lower{};
  MdIndex<rank> upper{};
  /// All 0 leaves it to the device.
  MdIndex<rank> tile{};
};

namespace detail {

/// Checks a tile and clips it to `extent`, or chooses one if it is all 0. Throws Error.
void settle_tile(const Kernel& kernel, std::span<const Id> extent, Order order, bool for_gpu,
                 std::span<Id> tile);

/// The product of the lengths. Throws Error if an Id cannot hold it.
Id volume_of(const Kernel& kernel, std::span<const Id> lengths);

}  // namespace detail

/// The axis that has the given place in an order, where 0 is the fastest.
SLUICE_FUNCTION constexpr std::size_t axis_at(std::size_t place, std::size_t rank, Order order) {
  return order == Order::first_fastest ? place : rank - 1 - place;
}

/// Hands a worklet the parts of an index as separate arguments.
template <class Worklet>
struct WithIndices {
  Worklet worklet;

  template <std::size_t rank>
  SLUICE_FUNCTION auto operator()(const MdIndex<rank>& index) const {
    return call(index, std::make_index_sequence<rank>());
  }

  template <std::size_t... axes>
  SLUICE_FUNCTION auto call(const MdIndex<sizeof...(axes)>& index,
                            std::index_sequence<axes...>) const {
    return worklet(index[axes]...);
  }
};

/// An MdRange cut into numbered tiles, for a back end.
template <std::size_t rank, Order between_tiles, Order within_tile>
class Tiling {
 public:
  using Index = MdIndex<rank>;

  Tiling(const Kernel& kernel, const MdRange<rank, between_tiles, within_tile>& range, bool for_gpu)
      : lower(range.lower),
        upper(range.upper),
        tile(range.tile),
        is_tile_given(range.tile != Index{}) {
    Index tiles{};
    for (std::size_t axis = 0; axis < rank; ++axis) {
      extent[axis] = upper[axis] > lower[axis] ? upper[axis] - lower[axis] : 0;
    }
    item_count = detail::volume_of(kernel, extent);
    detail::settle_tile(kernel, extent, within_tile, for_gpu, tile);
    for (std::size_t axis = 0; axis < rank; ++axis) {
      tiles[axis] = divide_rounding_up(extent[axis], tile[axis]);
      by_tiles_[axis] = Divider(tiles[axis]);
      by_tile_[axis] = Divider(tile[axis]);
    }
    tile_count = detail::volume_of(kernel, tiles);
    tile_volume = detail::volume_of(kernel, tile);
  }

  /// Calls `visit(index)` for the items of a tile, in order.
  template <class Visitor>
  SLUICE_FUNCTION void visit_tile(Id number, const Visitor& visit) const {
    Index index{};
    visit_from<rank - 1>(corner_of(number), index, visit);
  }

  /// Calls `visit(index)` for one item of a tile, unless that lies past the range's edge.
  template <class Visitor>
  SLUICE_FUNCTION void visit_item(Id number, Id item, const Visitor& visit) const {
    Index index = corner_of(number);
    const Index within = unflatten<within_tile>(item, by_tile_);
    bool is_inside = true;
    for (std::size_t axis = 0; axis < rank; ++axis) {
      index[axis] += within[axis];
      is_inside &= index[axis] < upper[axis];
    }
    if (is_inside) visit(index);
  }

  Index lower;
  Index upper;
  Index tile;
  bool is_tile_given;
  Index extent{};
  Id item_count = 0;
  Id tile_count = 0;
  Id tile_volume = 0;

 private:
  template <Order order>
  SLUICE_FUNCTION static Index unflatten(Id flat, const std::array<Divider, rank>& by_length) {
    Index index{};
    for (std::size_t place = 0; place + 1 < rank; ++place) {
      const auto [rest, along] = by_length[axis_at(place, rank, order)](flat);
      index[axis_at(place, rank, order)] = along;
      flat = rest;
    }
    index[axis_at(rank - 1, rank, order)] = flat;
    return index;
  }

  SLUICE_FUNCTION Index corner_of(Id number) const {
    Index corner = unflatten<between_tiles>(number, by_tiles_);
    for (std::size_t axis = 0; axis < rank; ++axis)
      corner[axis] = lower[axis] + corner[axis] * tile[axis];
    return corner;
  }

  template <std::size_t place, class Visitor>
  SLUICE_FUNCTION void visit_from(const Index& corner, Index& index, const Visitor& visit) const {
    constexpr std::size_t axis = axis_at(place, rank, within_tile);
    const Id end = std::min(corner[axis] + tile[axis], upper[axis]);
    for (Id along = corner[axis]; along < end; ++along) {
      index[axis] = along;
      if constexpr (place == 0) {
        visit(index);
      } else {
        visit_from<place - 1>(corner, index, visit);
      }
    }
  }

  std::array<Divider, rank> by_tiles_;
  std::array<Divider, rank> by_tile_;
};

}  // namespace sluice
