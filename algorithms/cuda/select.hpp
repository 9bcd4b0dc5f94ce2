#pragma once

#include <sluice/algorithms/cuda/cub.hpp>
#include <sluice/algorithms/run_starts.hpp>

#include <cub/device/device_select.cuh>

namespace sluice::on_cuda {
namespace detail {

/// CUB selects in one pass, so it needs room for every value.
template <class In, class Selection>
Array<ValueOf<In>> select(const Kernel& kernel, const In& input, const Selection& selection) {
  if (input.size() <= 0) return {};
  Array<ValueOf<In>> result(input.size());
  const auto values = iterator_over(input);
  auto* out = write(result);
  Id* count = host_slot<Id>();
  run_cub(kernel, input.size(), [&](void* scratch, std::size_t& bytes) {
    return selection(scratch, bytes, values, out, count);
  });
  return shrunk(result, await(count));
}

}  // namespace detail

template <class In, class Predicate>
Array<ValueOf<In>> copy_if(const In& input, const Predicate& predicate) {
  return detail::select("copy if", input, [&](auto&&... arguments) {
    return cub::DeviceSelect::If(arguments..., input.size(), predicate, stream());
  });
}

template <class In, class Flags, class Predicate>
Array<ValueOf<In>> copy_flagged(const In& input, const Flags& flags, const Predicate& predicate) {
  require_same_size("copy_flagged", input.size(), flags.size());
  if constexpr (std::is_same_v<Predicate, ConvertTo<bool>>) {
    const auto stencil = detail::iterator_over(flags);
    return detail::select("copy flagged", input,
                          [&](void* scratch, std::size_t& bytes, auto in, auto out, Id* count) {
                            return cub::DeviceSelect::Flagged(scratch, bytes, in, stencil, out,
                                                              count, input.size(), stream());
                          });
  } else {
    return copy_flagged(input, transformed(flags, predicate));
  }
}

template <class In, class Equal>
Array<ValueOf<In>> unique(const In& input, const Equal& equal) {
  if constexpr (std::is_same_v<Equal, std::equal_to<>>) {
    return detail::select("unique", input, [&](auto&&... arguments) {
      return cub::DeviceSelect::Unique(arguments..., input.size(), stream());
    });
  } else {
    return copy_flagged(input,
                        generated(input.size(), StartsRun<ViewOf<In>, Equal>{read(input), equal}));
  }
}

}  // namespace sluice::on_cuda
