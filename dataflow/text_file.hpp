#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace sluice {

/// Throws Error if the file cannot be read or is larger than that.
std::string read_text_file(const std::filesystem::path& path, std::size_t most_bytes);

/// Throws Error if write_text_file is sure to fail.
void check_can_write(const std::filesystem::path& path);

/// Replaces the file in one step, or leaves it as it was. A pipe or a terminal, such as
/// /dev/stdout, is written to. Throws Error.
void write_text_file(const std::filesystem::path& path, std::string_view text);

}  // namespace sluice
