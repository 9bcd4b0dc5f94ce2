#pragma once

#include <sluice/algorithms/for_each.hpp>
#include <sluice/algorithms/generic/fold.hpp>

#include <optional>

namespace sluice::SLUICE_DEVICE::detail {

template <class T>
struct StoreThrough {
  T* out;

  SLUICE_FUNCTION void operator()(Id i, const T&, const T& through) const { out[i] = through; }
};

/// scan_each from for_each alone: totals the tiles, scans their totals, then scans each tile.
template <class In, class Operator, class Worklet>
ValueOf<In> scan_by_tiles(const Kernel& kernel, const In& input,
                          const std::optional<ValueOf<In>>& initial, const Operator& operation,
                          const Worklet& worklet) {
  using T = ValueOf<In>;
  constexpr Id tile_size = is_gpu ? 16 : 16384;
  const Id size = input.size();
  const auto values = read(input);
  const Id tiles = divide_rounding_up(size, tile_size);
  Array<T> totals(tiles);
  T* through_tile = write(totals);
  if (tiles > 1) {
    for_each({kernel.name, 1}, tiles, [=] SLUICE_WORKLET(Id tile) {
      const Id begin = tile * tile_size;
      through_tile[tile] =
          fold_in_order(values, begin, std::min(begin + tile_size, size), operation);
    });
    scan_by_tiles("scan tiles", totals, initial, operation, StoreThrough<T>{through_tile});
  }
  for_each({kernel.name, 1}, tiles, [=] SLUICE_WORKLET(Id tile) {
    const Id begin = tile * tile_size;
    const T* carried = tile > 0 ? &through_tile[tile - 1] : initial ? &*initial : nullptr;
    const T total = scan_in_order(values, begin, std::min(begin + tile_size, size), carried,
                                  operation, worklet);
    if (tile == tiles - 1) through_tile[tile] = total;
  });
  return totals.value_at(tiles - 1);
}

}  // namespace sluice::SLUICE_DEVICE::detail
