#pragma once

#include <sluice/algorithms/kokkos/partial.hpp>

namespace sluice::on_kokkos::detail {

template <class View, class T, class Operator>
struct Reduction : JoinsPartials<T, Operator> {
  View values;
  Id size;
  Id per_call;

  SLUICE_FUNCTION void operator()(Id call, Partial<T>& partial) const {
    if constexpr (runs_on_host) {
      const Id begin = call * per_call;
      const Id end = std::min(begin + per_call, size);
      this->join(partial, {fold_in_lanes(values, begin, end, this->operation), begin});
    } else {
      this->join(partial, {values[call], call});
    }
  }
};

template <class In, class T, class Operator>
T reduce_values(const Kernel& kernel, const In& input, const T& initial,
                const Operator& operation) {
  const Id size = input.size();
  const Id per_call = runs_on_host ? kernel.grain : 1;
  const Reduction<ViewOf<In>, T, Operator> reduction{{{operation}}, read(input), size, per_call};
  const KernelScope scope(kernel, size);
  Partial<T> all{};
  Kokkos::parallel_reduce(kernel.name, Range(0, divide_rounding_up(size, per_call)), reduction,
                          all);
  return static_cast<T>(operation(initial, all.total));
}

}  // namespace sluice::on_kokkos::detail
