#pragma once

#include <sluice/filters/probe/sample_bins.hpp>
#include <sluice/filters/probe/sampling.hpp>

namespace sluice::SLUICE_DEVICE {

/// Samples a mesh or a curvilinear grid.
void sample_cells(const Dataset& block, const SampleBins& bins, const Sampling& sampling);

}  // namespace sluice::SLUICE_DEVICE
