#pragma once

#include <sluice/algorithms/generic/scan_by_tiles.hpp>
#include <sluice/algorithms/kokkos/partial.hpp>

namespace sluice::on_kokkos::detail {

/// The values that one call of the functor takes.
inline constexpr Id scanned_per_call = runs_on_host ? 4096 : 1;

template <class View, class T, class Operator, class Worklet>
struct Scan : JoinsPartials<T, Operator> {
  View values;
  Id size;
  std::optional<T> initial;
  Worklet worklet;
  T* grand_total;

  SLUICE_FUNCTION void operator()(Id call, Partial<T>& partial, bool is_final) const {
    const Id begin = call * scanned_per_call;
    const Id end = std::min(begin + scanned_per_call, size);
    if (call == 0 && initial) partial = {*initial, 0};
    if (!is_final) {
      // Counted from 1, since the initial value comes before them all.
      this->join(partial, {fold_in_order(values, begin, end, this->operation), begin + 1});
      return;
    }
    const T* carried = partial.first < 0 ? nullptr : &partial.total;
    partial = {scan_in_order(values, begin, end, carried, this->operation, worklet), 0};
    if (end == size) *grand_total = partial.total;
  }
};

template <class In, class Operator, class Worklet>
ValueOf<In> scan_with_kokkos(const Kernel& kernel, const In& input,
                             const std::optional<ValueOf<In>>& initial, const Operator& operation,
                             const Worklet& worklet) {
  using T = ValueOf<In>;
  const Id size = input.size();
  Array<T> total(1);
  const Scan<ViewOf<In>, T, Operator, Worklet> scan{{{operation}}, read(input), size,
                                                    initial,       worklet,     write(total)};
  const KernelScope scope(kernel, size);
  Kokkos::parallel_scan(kernel.name, Range(0, divide_rounding_up(size, scanned_per_call)), scan);
  Space().fence();
  return total.value_at(0);
}

/// On a GPU, Kokkos first totals values that are not neighbours, so the operator has to commute.
template <class In, class Operator, class Worklet>
ValueOf<In> scan_each(const Kernel& kernel, const In& input,
                      const std::optional<ValueOf<In>>& initial, const Operator& operation,
                      const Worklet& worklet) {
  if constexpr (runs_on_host || is_sum_of_numbers<ValueOf<In>, Operator>) {
    return scan_with_kokkos(kernel, input, initial, operation, worklet);
  } else {
    return scan_by_tiles(kernel, input, initial, operation, worklet);
  }
}

}  // namespace sluice::on_kokkos::detail
