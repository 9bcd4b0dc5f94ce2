#pragma once

#include <sluice/algorithms/for_each.hpp>
#include <sluice/algorithms/inputs.hpp>
#include <sluice/algorithms/operators.hpp>

namespace sluice::SLUICE_DEVICE {
namespace detail {

/// For each query, the number of leading values for which `precedes(value, query)`.
template <class Sorted, class Queries, class Precedes>
Array<Id> partition_points(const Kernel& kernel, const Sorted& sorted, const Queries& queries,
                           const Precedes& precedes) {
  // A CPU thread takes several searches a step at a time, so that their cache misses overlap.
  constexpr Id batch = is_gpu ? 1 : 32;
  const Id size = sorted.size();
  const Id count = queries.size();
  const auto values = read(sorted);
  const auto wanted = read(queries);
  Array<Id> result(count);
  Id* out = write(result);
  for_each(kernel, divide_rounding_up(count, batch), [=] SLUICE_WORKLET(Id index) {
    const Id first = index * batch;
    const Id searches = is_gpu ? 1 : std::min(Id{batch}, count - first);
    Id low[batch] = {};
    for (Id left = size; left > 0; left /= 2) {
      const Id step = left - left / 2;
      for (Id k = 0; k < searches; ++k) {
        low[k] += step * Id{precedes(values[low[k] + step - 1], wanted[first + k])};
      }
    }
    for (Id k = 0; k < searches; ++k) out[first + k] = low[k];
  });
  return result;
}

template <class Less>
struct NotGreater {
  Less less;

  template <class Value, class Query>
  SLUICE_FUNCTION bool operator()(const Value& value, const Query& query) const {
    return !less(query, value);
  }
};

}  // namespace detail

/// For each query, the first position in `sorted` whose value is not less than it.
template <Input Sorted, Input Queries, class Less = std::less<>>
Array<Id> lower_bounds(const Sorted& sorted, const Queries& queries, const Less& less = {}) {
  return detail::partition_points({"lower bounds", 16}, sorted, queries, less);
}

/// For each query, the first position in `sorted` whose value is greater than it.
template <Input Sorted, Input Queries, class Less = std::less<>>
Array<Id> upper_bounds(const Sorted& sorted, const Queries& queries, const Less& less = {}) {
  return detail::partition_points({"upper bounds", 16}, sorted, queries,
                                  detail::NotGreater<Less>{less});
}

}  // namespace sluice::SLUICE_DEVICE
