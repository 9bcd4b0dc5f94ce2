#pragma once

#include <sluice/algorithms/cuda/cub.hpp>

#include <cub/device/device_reduce.cuh>

namespace sluice::on_cuda::detail {

template <class Keys, class In, class Operator, class Equal>
Keyed<ValueOf<Keys>, ValueOf<In>> reduce_runs(const Keys& keys, const In& input,
                                              const Operator& operation, const Equal& equal) {
  using T = ValueOf<In>;
  const Id size = keys.size();
  Keyed<ValueOf<Keys>, T> runs{Array<ValueOf<Keys>>(size), Array<T>(size)};
  const auto key = iterator_over(keys);
  const auto value = iterator_over(input);
  const auto combine = cub_operator<T>(operation);
  Id* count = host_slot<Id>();
  const auto reduce = [&]<class Offset>(Offset items) {
    // DeviceReduce::ReduceByKey does no more than this, but takes no comparison.
    using Dispatch = cub::DispatchReduceByKey<std::decay_t<decltype(key)>, ValueOf<Keys>*,
                                              std::decay_t<decltype(value)>, T*, Id*, Equal,
                                              std::decay_t<decltype(combine)>, Offset, T>;
    run_cub("reduce by key", size, [&](void* scratch, std::size_t& bytes) {
      return Dispatch::Dispatch(scratch, bytes, key, write(runs.keys), value, write(runs.values),
                                count, equal, combine, items, stream());
    });
  };
  // The count of runs is scanned along with the values, so a narrow one is much quicker.
  if (size <= INT32_MAX) {
    reduce(static_cast<std::uint32_t>(size));
  } else {
    reduce(static_cast<std::uint64_t>(size));
  }
  const Id run_count = await(count);
  return {shrunk(runs.keys, run_count), shrunk(runs.values, run_count)};
}

}  // namespace sluice::on_cuda::detail
