#pragma once

#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/field_choice.hpp>

namespace sluice::SLUICE_DEVICE {

/// One number per tuple: a component in the field's own type, or the magnitude as float64. For a
/// scalar field it is the field's array itself.
AnyArray scalars_of(const Field& field, Component component);

}  // namespace sluice::SLUICE_DEVICE
