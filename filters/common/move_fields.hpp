#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/data/dataset.hpp>

namespace sluice {

// The kernels of cell-to-point and point-to-cell. The flag keeps the fields where they were, too.

inline constexpr DeviceFunction<Dataset(const Dataset&, bool)> move_to_points_on{"move to points"};
inline constexpr DeviceFunction<Dataset(const Dataset&, bool)> move_to_cells_on{"move to cells"};

}  // namespace sluice
