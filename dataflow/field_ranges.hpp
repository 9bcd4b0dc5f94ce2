#pragma once

#include <sluice/dataflow/node_type.hpp>

namespace sluice {

/// As in "f", or "the magnitude of v".
std::string describe(const ChosenField& chosen);

/// As in "f ranges from 0 to 255", for values of that type.
std::string describe_extremes(const std::string& what, const Extremes& extremes, ValueType type);

}  // namespace sluice
