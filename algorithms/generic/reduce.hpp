#pragma once

#include <sluice/algorithms/generic/fold.hpp>

namespace sluice::SLUICE_DEVICE {

/// The tiles do not depend on the number of threads, so neither does a floating-point result.
template <class In, class T, class Operator>
T detail::reduce_values(const Kernel& kernel, const In& input, const T& initial,
                        const Operator& operation) {
  const Id size = input.size();
  const Id tile_size = 2 * kernel.grain;
  const auto values = read(input);
  Array<T> totals(divide_rounding_up(size, tile_size));
  T* of_tile = write(totals);
  for_each({kernel.name, 1}, totals.size(), [=] SLUICE_WORKLET(Id tile) {
    const Id begin = tile * tile_size;
    of_tile[tile] = fold_in_lanes(values, begin, std::min(begin + tile_size, size), operation);
  });
  const T total = fold_in_order(totals.read(cpu()), 0, totals.size(), operation);
  return static_cast<T>(operation(initial, total));
}

}  // namespace sluice::SLUICE_DEVICE
