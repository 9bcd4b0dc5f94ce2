#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/gradient.hpp>

namespace sluice {

/// The values of each Quantity.
using Derivatives = std::array<AnyArray, 4>;

/// These fill the arrays that are not empty, which have the field's real_type_for, and return them.
using Differentiate = DeviceFunction<Derivatives(const Dataset&, const ChosenField&, Derivatives)>;
inline constexpr Differentiate differentiate_grid_on{"differentiate grid"};
inline constexpr Differentiate differentiate_mesh_on{"differentiate mesh"};

}  // namespace sluice
