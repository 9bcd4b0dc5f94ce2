#pragma once

#include <sluice/data/dataset.hpp>

namespace sluice {

/// Checks, on the host, everything that filters trust a dataset to be. Throws Error with the first
/// fault. Cells of any number of points, such as polylines and polygons, may be short or empty.
void validate(const Dataset& dataset);

/// Throws Error unless the extent's counts and indices can be computed without overflow.
void validate(const Extent& extent);

}  // namespace sluice
