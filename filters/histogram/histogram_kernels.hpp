#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/common/counted_values.hpp>

namespace sluice {

/// count_bins, for values and bins' first values of any one type.
inline constexpr DeviceFunction<Array<Id>(const CountedValues&, const AnyArray&, double)>
    count_bins_on{"count bins"};

}  // namespace sluice
