#pragma once

#include <sluice/dataflow/node_type.hpp>

namespace sluice::plugin {

/// The start of the name by which ParaView asks for the vtkSluiceFilter of a node type.
inline constexpr std::string_view class_prefix = "vtkSluiceFilter_";

/// What a list of fields offers for "leave it to the filter".
inline constexpr std::string_view default_field = "(default)";

/// ParaView's description of a menu entry and a panel for every node type, and for pipeline files.
/// A parameter's property calls the method Set:KEY, Field:KEY, or Clear:KEY and then Add:KEY.
std::string describe_panels();

}  // namespace sluice::plugin
