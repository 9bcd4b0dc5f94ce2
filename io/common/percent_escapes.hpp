#pragma once

#include <string>
#include <string_view>

// Any name as one word of ASCII, for formats that separate words by spaces.

namespace sluice::io {

/// With %XX for each byte that is not plain or is among `also`, and for the first if
/// `hides_keyword`.
std::string percent_escaped(std::string_view text, bool hides_keyword = false,
                            std::string_view also = "");

/// A % that escapes nothing, as in wt%Fe, stands for itself. The result is always UTF-8.
std::string percent_unescaped(std::string_view text);

}  // namespace sluice::io
