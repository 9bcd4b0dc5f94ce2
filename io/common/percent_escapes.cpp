#include <sluice/io/common/messages.hpp>
#include <sluice/io/common/percent_escapes.hpp>

#include <fmt/format.h>

#include <charconv>

namespace sluice::io {

std::string percent_escaped(std::string_view text, bool hides_keyword, std::string_view also) {
  std::string result;
  for (const char character : text) {
    const auto byte = static_cast<std::uint8_t>(character);
    const bool is_plain = byte > ' ' && byte <= '~' && byte != '%' && byte != '"' &&
                          also.find(character) == std::string_view::npos &&
                          !(hides_keyword && result.empty());
    result += is_plain ? std::string(1, character) : fmt::format("%{:02X}", byte);
  }
  return result;
}

std::string percent_unescaped(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::uint8_t byte = 0;
    const char* digits = text.data() + at + 1;
    const bool is_escape = text[at] == '%' && at + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    result += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += 2;
  }
  if (is_utf8(result)) return result;
  return is_utf8(text) ? std::string(text) : printable(text);
}

}  // namespace sluice::io
