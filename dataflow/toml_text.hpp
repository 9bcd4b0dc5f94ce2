#pragma once

#include <sluice/dataflow/graph.hpp>

// For a viewer, which keeps its own settings in a pipeline file.

namespace sluice {

std::string toml_key(std::string_view key);
std::string toml_value(const Value& value);

/// The settings of each table, by the keys that lead to it.
using TomlTables = std::map<std::vector<std::string>, Settings>;

/// Reads Pipeline::view. What no Value can hold, such as a date, is left out.
TomlTables read_toml_tables(std::string_view text);

}  // namespace sluice
