#pragma once

#include <sluice/algorithms/types.hpp>
#include <sluice/algorithms/value_type.hpp>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace sluice {

/// What a parameter is set to, in a form that every front can make and show.
class Value {
 public:
  using List = std::vector<Value>;

  Value() = default;
  Value(bool flag) : content_(flag) {}
  template <class T>
    requires std::is_arithmetic_v<T>
  Value(T number) : content_(static_cast<Number>(number)) {}
  Value(const char* text) : content_(std::string(text)) {}
  Value(std::string text) : content_(std::move(text)) {}
  Value(List items) : content_(std::move(items)) {}

  /// T is bool, Number, std::string or List.
  template <class T>
  bool holds() const {
    return std::holds_alternative<T>(content_);
  }
  template <class T>
  const T& as() const {
    return std::get<T>(content_);
  }

  bool operator==(const Value& other) const;

 private:
  std::variant<bool, Number, std::string, List> content_;
};

/// Integers are read exactly, and anything else as a double. No value if that is no number.
std::optional<Number> parse_number(std::string_view text);

/// The shortest text that parse_number turns back into this number, once rounded to `type`.
std::string format_number(Number number, ValueType type = ValueType::float64);

/// The items between commas, without the spaces around them. An item in quotes may hold commas.
/// Throws UsageError for a quote that is not closed.
std::vector<std::string> split_list(std::string_view text);

/// The value as it is typed on a command line.
std::string to_text(const Value& value);

/// Reads sizes such as 512M and 1.5GiB, whose units are powers of 1024. Throws UsageError.
std::size_t parse_bytes(std::string_view text);

/// Three digits and a unit, as in 1.50 GiB.
std::string format_bytes(std::size_t bytes);

}  // namespace sluice
