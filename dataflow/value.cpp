#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/value.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace sluice {
namespace {

constexpr std::string_view spaces = " \t";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

template <class T>
std::optional<Number> parse_all_as(std::string_view text) {
  T number{};
  const char* const last = std::to_address(text.end());
  const auto [end, problem] = std::from_chars(std::to_address(text.begin()), last, number);
  if (problem != std::errc() || end != last) return std::nullopt;
  return number;
}

/// Takes the item in quotes off the front of `rest`. A doubled quote in it stands for one.
std::string take_quoted(std::string_view& rest) {
  const std::string_view whole = rest;
  const char quote = rest.front();
  std::string item;
  while (true) {
    const std::size_t end = rest.find(quote, 1);
    if (end == std::string_view::npos) {
      throw UsageError(fmt::format("the quote in {} is not closed", in_quotes(whole)));
    }
    item += rest.substr(1, end - 1);
    rest.remove_prefix(end + 1);
    if (!rest.starts_with(quote)) return item;
    item += quote;
  }
}

std::string as_list_item(const Value& value) {
  std::string text = to_text(value);
  if (text.find_first_of(",\"'") == std::string::npos && text == trimmed(text)) return text;
  std::string item = "\"";
  for (const char letter : text) item.append(letter == '"' ? 2 : 1, letter);
  return item + '"';
}

}  // namespace

bool Value::operator==(const Value& other) const = default;

std::optional<Number> parse_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (const auto number = parse_all_as<std::int64_t>(text)) return number;
  if (const auto number = parse_all_as<std::uint64_t>(text)) return number;
  return parse_all_as<double>(text);
}

std::string format_number(Number number, ValueType type) {
  if (type == ValueType::float32 && number == static_cast<float>(number)) {
    return fmt::to_string(static_cast<float>(number));
  }
  if (number == std::trunc(number) && number >= -0x1p63L && number < 0x1p64L) {
    return number < 0 ? fmt::to_string(static_cast<std::int64_t>(number))
                      : fmt::to_string(static_cast<std::uint64_t>(number));
  }
  return fmt::to_string(static_cast<double>(number));
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> items;
  if (trimmed(text).empty()) return items;
  while (true) {
    text = trimmed(text);
    std::string item = text.starts_with('"') || text.starts_with('\'') ? take_quoted(text) : "";
    const std::size_t comma = text.find(',');
    items.push_back(item.append(trimmed(text.substr(0, comma))));
    if (comma == std::string_view::npos) return items;
    text.remove_prefix(comma + 1);
  }
}

std::string to_text(const Value& value) {
  if (value.holds<bool>()) return value.as<bool>() ? "true" : "false";
  if (value.holds<Number>()) return format_number(value.as<Number>());
  if (value.holds<std::string>()) return value.as<std::string>();
  std::string text;
  for (const Value& item : value.as<Value::List>()) text += as_list_item(item) + ',';
  if (!text.empty()) text.pop_back();
  return text;
}

std::size_t parse_bytes(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789. "), text.size());
  const std::optional<Number> count = parse_number(text.substr(0, digits));
  std::string unit = lower_case(text.substr(digits));
  if (unit.size() == 3 && unit.ends_with("ib")) unit.resize(1);
  if (unit.ends_with('b')) unit.pop_back();
  constexpr std::array units{"", "k", "m", "g", "t"};
  const auto found = std::ranges::find(units, unit);
  const Number bytes = std::ldexp(count.value_or(0), 10 * static_cast<int>(found - units.begin()));
  if (found == units.end() || bytes < 1 || bytes >= 0x1p63L) {
    throw UsageError(fmt::format("{} is no amount of memory; say 512M or 4G", in_quotes(text)));
  }
  return static_cast<std::size_t>(bytes);
}

std::string format_bytes(std::size_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  double count = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; count >= 999.5; ++unit) count /= 1024;
  return fmt::format("{:.3g} {}", count, units[unit]);
}

}  // namespace sluice
