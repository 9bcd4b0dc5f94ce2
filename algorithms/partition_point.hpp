#pragma once

#include <sluice/algorithms/types.hpp>

namespace sluice {

/// A binary search within a worklet: the first i in [0, size] for which `precedes(i)` does not
/// hold, given that it holds for all before that one and none after.
template <class Predicate>
SLUICE_FUNCTION Id partition_point(Id size, const Predicate& precedes) {
  Id low = 0;
  for (; size > 0; size /= 2) {
    const Id step = size - size / 2;
    low += step * Id{precedes(low + step - 1)};
  }
  return low;
}

}  // namespace sluice
