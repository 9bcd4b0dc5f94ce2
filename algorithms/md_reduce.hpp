#pragma once

#include <sluice/algorithms/md_range.hpp>
#include <sluice/algorithms/reduce.hpp>

namespace sluice::SLUICE_DEVICE {
namespace detail {

/// A total that may be of no values: an operator need not have an identity.
template <class T>
struct MaybeTotal {
  T total;
  bool has_values;
};

template <class T, class Operator>
struct JoinMaybeTotals {
  Operator operation;

  SLUICE_FUNCTION MaybeTotal<T> operator()(const MaybeTotal<T>& left,
                                           const MaybeTotal<T>& right) const {
    if (!left.has_values) return right;
    if (!right.has_values) return left;
    return {static_cast<T>(operation(left.total, right.total)), true};
  }
};

}  // namespace detail

/// Combines `initial` with `worklet(i, j, ...)`, which is called exactly once for each index of the
/// range; otherwise as the plain reduce.
template <std::size_t rank, Order between_tiles, Order within_tile, class Worklet, class T,
          class Operator = std::plus<>>
T reduce(const Kernel& kernel, const MdRange<rank, between_tiles, within_tile>& range,
         const Worklet& worklet, T initial, const Operator& operation = {}) {
  using Total = detail::MaybeTotal<T>;
  const Tiling tiling(kernel, range, is_gpu);
  const detail::JoinMaybeTotals<T, Operator> join{operation};
  const WithIndices<Worklet> value_at{worklet};
  // A GPU thread takes an item, and a CPU thread a tile.
  const Divider by_parts(is_gpu ? tiling.tile_volume : 1);
  const auto total_of_part = [=] SLUICE_WORKLET(Id part) {
    Total total{};
    const auto add = [&](const MdIndex<rank>& index) {
      total = join(total, {static_cast<T>(value_at(index)), true});
    };
    const auto [tile, item] = by_parts(part);
    is_gpu ? tiling.visit_item(tile, item, add) : tiling.visit_tile(tile, add);
    return total;
  };
  return reduce({kernel.name, divide_rounding_up(kernel.grain, tiling.tile_volume)},
                tiling.tile_count * by_parts.divisor(), total_of_part, Total{initial, true}, join)
      .total;
}

}  // namespace sluice::SLUICE_DEVICE
