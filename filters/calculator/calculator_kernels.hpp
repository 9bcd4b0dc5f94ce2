#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/calculator/program.hpp>

namespace sluice {

inline constexpr DeviceFunction<AnyArray(const Dataset&, const Program&)> calculate_on{"calculate"};

}  // namespace sluice
