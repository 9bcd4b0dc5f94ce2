#pragma once

#include <sluice/algorithms/cpu/tile_chain.hpp>
#include <sluice/algorithms/generic/fold.hpp>

namespace sluice::on_cpu::detail {

/// One pass over memory: a tile is totalled, and is still in the cache when its turn has come.
template <class In, class Operator, class Worklet>
ValueOf<In> scan_each(const Kernel& kernel, const In& input,
                      const std::optional<ValueOf<In>>& initial, const Operator& operation,
                      const Worklet& worklet) {
  using T = ValueOf<In>;
  const auto values = read(input);
  std::optional<T> carried = initial;
  std::optional<T> total;
  for_each_tile_in_chain(kernel, input.size(), [&](Id begin, Id end, TileTurn& turn) {
    const bool is_last = end == input.size();
    std::optional<T> own;
    if (!is_last) {
      if constexpr (is_sum_of_numbers<T, Operator>) {
        own = fold_in_lanes(values, begin, end, operation);
      } else {
        own = fold_in_order(values, begin, end, operation);
      }
    }
    std::optional<T> before;
    turn.take([&] {
      before = carried;
      if (own) carried = before ? static_cast<T>(operation(*before, *own)) : *own;
    });
    const T through =
        scan_in_order(values, begin, end, before ? &*before : nullptr, operation, worklet);
    if (is_last) total = through;
  });
  return *total;
}

}  // namespace sluice::on_cpu::detail
