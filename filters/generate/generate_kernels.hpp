#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/generate.hpp>

namespace sluice {

inline constexpr DeviceFunction<Dataset(const Extent&, const GenerateOptions&)> generate_on{
    "generate"};

}  // namespace sluice
