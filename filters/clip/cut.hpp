#pragma once

#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/dataset.hpp>
#include <sluice/filters/clip/clip_cases.hpp>

namespace sluice::SLUICE_DEVICE {

/// What is left of every cell of a mesh, whose cells are linear and whose `scalars` are finite. All
/// its points stay, used or not, and the new ones follow. `chosen` is passed on to `interpolate`.
Dataset cut(const Dataset& mesh, const AnyArray& scalars, Number level, KeptSide kept,
            const std::string& chosen);

}  // namespace sluice::SLUICE_DEVICE
