#pragma once

#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/common/index_use.hpp>

// What the declarations of several filters share.

namespace sluice {

/// The names of IndexUse's values, and the help of a parameter of that type.
inline const std::vector<std::string> index_uses{"auto", "on", "off"};
inline constexpr const char* index_help =
    "Whether to index the field's values, which speeds up later queries and never changes the "
    "output; auto does so on the second query";

/// The extremes of a field's finite values.
Extremes field_extremes(const Dataset& block, const std::string& field, Component component,
                        const Device& device);

/// As in "f ranges from 0 to 255".
std::string describe_range(Datasets blocks, const std::string& field, Component component,
                           const Device& device);

/// For Declare::explains_empty, of a filter that selects by the values of its field.
template <class Options>
std::string describe_field_range(Datasets blocks, const Options& options, const Device& device) {
  return describe_range(blocks, options.field, options.component, device);
}

}  // namespace sluice
