#pragma once

#include <sluice/algorithms/error.hpp>
#include <sluice/io/files.hpp>

#include <fmt/base.h>

#include <filesystem>
#include <string>
#include <string_view>

namespace sluice::io {

[[noreturn]] void throw_error(fmt::string_view format, fmt::format_args arguments);

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, const Arguments&... arguments) {
  throw_error(format.str, fmt::make_format_args(arguments...));
}

/// Throws the current exception again as an Error of its kind, on one line, with `place` before its
/// message.
[[noreturn]] void rethrow_at(std::string_view place);

/// Returns `work()`, and names the file in whatever that throws.
template <class Work>
auto in_file(const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (...) {
    rethrow_at(path.native());
  }
}

/// The length of the UTF-8 character at the start of `text`; 0 if there is none.
std::size_t utf8_length(std::string_view text);
bool is_utf8(std::string_view text);

/// `text` with control characters and bytes that are not UTF-8 written as \xNN.
std::string printable(std::string_view text);

/// The start of something found in a file, in quotes.
std::string excerpt(std::string_view text);

/// Sends a remark, if anyone is listening.
void remark(const NoteSink& note, const std::string& text);

/// Remarks that the things were left out for `reason`, unless there are none.
void remark_left_out(const NoteSink& note, const std::vector<std::string>& things,
                     std::string_view reason);

}  // namespace sluice::io
