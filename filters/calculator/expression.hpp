#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

/// A parsed formula. It means nothing until it is compiled for a dataset.
class Expression {
 public:
  static constexpr std::size_t most_bytes = 1 << 16;
  /// Of parentheses, brackets, signs and powers within one another.
  static constexpr int most_depth = 100;

  /// One step of a machine with a stack.
  struct Step {
    enum class Kind : std::uint8_t {
      number,
      /// A field, a coordinate or a constant.
      name,
      /// Only a field.
      quoted_name,
      /// A function or an operator, of the top `count` values.
      call,
      /// The same for the `a < b` of `a < b < c`, which leaves b on top of its result.
      chained_call,
      /// The component of the top value that has this name.
      member,
      /// The component at the top `count` numbers, of the value beneath them.
      index,
      /// The top `count` values as one tuple.
      list
    };

    Kind kind;
    /// In the text, in bytes.
    std::size_t offset;
    std::string text;
    double number = 0;
    int count = 0;
  };

  /// Throws UsageError.
  explicit Expression(std::string text);

  /// In postfix order.
  const std::vector<Step>& steps() const { return steps_; }

  /// The message, after the column that it is about.
  std::string pointing_at(std::size_t offset, std::string_view message) const;

 private:
  std::string text_;
  std::vector<Step> steps_;
};

}  // namespace sluice
