#include <sluice/io/common/messages.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>

namespace sluice::io {

void throw_error(fmt::string_view format, fmt::format_args arguments) {
  throw Error(printable(fmt::vformat(format, arguments)));
}

void rethrow_at(std::string_view place) {
  const auto message = [&](std::string_view cause) {
    return printable(fmt::format("{}: {}", place, cause));
  };
  try {
    throw;
  } catch (const Cancelled&) {
    throw;
  } catch (const UsageError& error) {
    throw UsageError(message(error.what()));
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(message(error.what()));
  } catch (const std::bad_alloc&) {
    throw OutOfMemory(message("out of memory"));
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error(message(error.code().message()));
  } catch (const std::exception& error) {
    throw Error(message(error.what()));
  }
}

std::size_t utf8_length(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text.front());
  const std::size_t length = std::countl_one(lead);
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  std::uint32_t code = lead & (0x7fU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  constexpr std::array<std::uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xd800 && code < 0xe000;
  return code >= least[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto byte = static_cast<std::uint8_t>(text.front());
    const std::size_t length = byte < ' ' || byte == 0x7f ? 0 : utf8_length(text);
    result += length == 0 ? fmt::format("\\x{:02x}", byte) : std::string(text.substr(0, length));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 32;
  return fmt::format("'{}{}'", printable(text.substr(0, longest)),
                     text.size() > longest ? "..." : "");
}

void remark(const NoteSink& note, const std::string& text) {
  if (note) note(printable(text));
}

void remark_left_out(const NoteSink& note, const std::vector<std::string>& things,
                     std::string_view reason) {
  if (!things.empty())
    remark(note, fmt::format("left out {}: {}", fmt::join(things, ", "), reason));
}

}  // namespace sluice::io
