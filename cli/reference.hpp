#pragma once

#include <sluice/dataflow/node_type.hpp>

#include <string>

// Help and documentation, made from the nodes' declarations.

namespace sluice::cli {

/// What the parameter takes, as in NUMBER,... or all|any.
std::string shape_of(const Parameter& parameter);
std::string help_with_default(const Parameter& parameter);

/// A line for each of these types.
std::string list_filters(const std::vector<std::string>& names);

/// Throws UsageError for an unknown name.
std::string describe_filter(const std::string& name);

/// The text of docs/filters.md.
std::string markdown_reference();

}  // namespace sluice::cli
