#pragma once

// What it takes to hand our inputs and operators to CUB.

#include <sluice/algorithms/cuda/host_slot.hpp>
#include <sluice/algorithms/cuda/launch.hpp>
#include <sluice/algorithms/inputs.hpp>
#include <sluice/algorithms/operators.hpp>
#include <sluice/algorithms/this_device.hpp>

#include <cuda/std/functional>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace sluice::on_cuda::detail {

template <class View>
struct ValueAt {
  View values;

  SLUICE_FUNCTION ValueOfView<View> operator()(Id i) const { return values[i]; }
};

/// An array stays a pointer, through which CUB loads whole vectors.
template <class In>
auto iterator_over(const In& input) {
  if constexpr (std::is_pointer_v<ViewOf<In>>) {
    return read(input);
  } else {
    return thrust::make_transform_iterator(thrust::counting_iterator<Id>(0),
                                           ValueAt<ViewOf<In>>{read(input)});
  }
}

/// CUB has tuned kernels for a sum that it recognises.
template <class T, class Operator>
auto cub_operator(const Operator& operation) {
  if constexpr (is_sum_of_numbers<T, Operator>) {
    return ::cuda::std::plus<T>{};
  } else {
    return Returning<T, Operator>{operation};
  }
}

/// Calls `algorithm(scratch, bytes)` twice, as CUB has it: to learn the size, and to run.
template <class Algorithm>
void run_cub(const Kernel& kernel, Id size, const Algorithm& algorithm) {
  const KernelScope scope(kernel, size);
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes), kernel.name);
  Array<std::byte> scratch(std::max<Id>(static_cast<Id>(bytes), 1));
  check(algorithm(write(scratch), bytes), kernel.name);
}

}  // namespace sluice::on_cuda::detail
