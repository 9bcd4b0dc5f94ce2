#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/generate.hpp>

namespace sluice {

/// Takes the extent, and the first and the number of the points to sample: all, except of an image.
inline constexpr DeviceFunction<Dataset(const Extent&, Id, Id, const GenerateOptions&)> generate_on{
    "generate"};

class Division;

/// Slabs of an image; null for explicit cells.
std::shared_ptr<Division> generate_in_pieces(const GenerateOptions& options);

}  // namespace sluice
