#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/slice/plane.hpp>

namespace sluice {

inline constexpr DeviceFunction<Reach(const AnyArray&, const Vector&)> reach_on{"reach"};

}  // namespace sluice
