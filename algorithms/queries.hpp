#pragma once

// Questions about a whole input. The answer may come before every value has been looked at.

#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/partition_point.hpp>
#include <sluice/algorithms/reduce.hpp>

namespace sluice::SLUICE_DEVICE {
namespace detail {

template <class Worklet>
bool holds_in_some_tile(const Kernel& kernel, Id size, const Worklet& holds) {
  constexpr Id tile_size = 4096;
  int found = 0;
  int* flag = &found;
  for_each({kernel.name, 4}, divide_rounding_up(size, tile_size), [=] SLUICE_WORKLET(Id tile) {
    if (atomic_load(*flag) != 0) return;
    const Id end = std::min((tile + 1) * tile_size, size);
    int here = 0;
    for (Id i = tile * tile_size; i < end; ++i) here |= int{holds(i)};
    if (here != 0) atomic_store(*flag, 1);
  });
  return found != 0;
}

/// Whether `holds(i)` for some i in [0, size).
template <class Worklet>
bool holds_somewhere(const Kernel& kernel, Id size, const Worklet& holds) {
  if constexpr (is_gpu) {
    return reduce(kernel, size, holds, 0, std::bit_or<>{}) != 0;
  } else {
    return holds_in_some_tile(kernel, size, holds);
  }
}

}  // namespace detail

/// Whether `predicate(value)` holds for some value: by default, whether one is not 0.
template <Input In, class Predicate = ConvertTo<bool>>
bool any_of(const In& input, const Predicate& predicate = {}) {
  const auto values = read(input);
  return detail::holds_somewhere("any", input.size(),
                                 [=] SLUICE_WORKLET(Id i) -> bool { return predicate(values[i]); });
}

/// Whether it holds for every value, as it does where there are none.
template <Input In, class Predicate = ConvertTo<bool>>
bool all_of(const In& input, const Predicate& predicate = {}) {
  const auto values = read(input);
  return !detail::holds_somewhere("all", input.size(),
                                  [=] SLUICE_WORKLET(Id i) { return !predicate(values[i]); });
}

/// Whether no value is less than the one before it.
template <Input In, class Less = std::less<>>
bool is_sorted(const In& input, const Less& less = {}) {
  const auto values = read(input);
  return !detail::holds_somewhere("is sorted", input.size() - 1, [=] SLUICE_WORKLET(Id i) -> bool {
    return less(values[i + 1], values[i]);
  });
}

/// Whether each segment is sorted. A segment begins at 0 and at each of `starts`, which ascend.
template <Input In, Input Starts, class Less = std::less<>>
bool is_segment_sorted(const In& input, const Starts& starts, const Less& less = {}) {
  const auto values = read(input);
  const auto start = read(starts);
  const Id count = starts.size();
  return !detail::holds_somewhere("is segment sorted", input.size() - 1, [=] SLUICE_WORKLET(Id i) {
    if (!less(values[i + 1], values[i])) return false;
    const Id next =
        partition_point(count, [&](Id segment) { return static_cast<Id>(start[segment]) <= i; });
    return next == count || static_cast<Id>(start[next]) != i + 1;
  });
}

}  // namespace sluice::SLUICE_DEVICE
