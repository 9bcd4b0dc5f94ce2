#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/filters/calculator/expression.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>

namespace sluice {
namespace {

using Step = Expression::Step;
using Kind = Step::Kind;

bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/// Names may be in any script.
bool is_letter(char c) {
  return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c & 0x80) != 0;
}

bool is_in_word(char c) {
  return is_letter(c) || is_digit(c);
}

/// By recursive descent, with a function for each level of precedence, the loosest first.
class Parser {
 public:
  Parser(const Expression& expression, std::string_view text)
      : expression_(expression), text_(text) {}

  std::vector<Step> parse() {
    either();
    if (next() == '=') fail(at_, "write == to compare; the result is named by the parameter name");
    if (at_ < text_.size()) {
      const bool may_be_name = is_in_word(next()) && steps_.back().kind == Kind::name;
      expected("an operator", may_be_name ? "; a name with spaces goes in quotes" : "");
    }
    return std::move(steps_);
  }

 private:
  using Spellings = std::initializer_list<std::string_view>;

  void either() {
    both();
    while (const auto sign = take({"or", "||", "|"})) {
      both();
      call("or", *sign, 2);
    }
  }

  void both() {
    negation();
    while (const auto sign = take({"and", "&&", "&"})) {
      negation();
      call("and", *sign, 2);
    }
  }

  void negation() {
    const auto sign = take({"not", "!"});
    if (!sign) return comparison();
    nested(*sign, &Parser::negation);
    call("not", *sign, 1);
  }

  void comparison() {
    const Spellings signs{"<=", ">=", "==", "!=", "<", ">"};
    sum();
    std::vector<std::string_view> chain;
    while (const auto sign = take(signs)) {
      if (!chain.empty()) steps_.back().kind = Kind::chained_call;
      sum();
      call(*sign, *sign, 2);
      chain.push_back(*sign);
    }
    for (std::size_t link = 1; link < chain.size(); ++link) call("and", chain[link], 2);
  }

  void sum() {
    product();
    while (const auto sign = take({"+", "-"})) {
      product();
      call(*sign, *sign, 2);
    }
  }

  void product() {
    signed_power();
    while (const auto sign = take({"*", "/", "%"})) {
      signed_power();
      call(*sign, *sign, 2);
    }
  }

  /// As on paper, -a^2 is -(a^2), and a^b^c is a^(b^c).
  void signed_power() {
    if (const auto sign = take({"-", "+"})) {
      nested(*sign, &Parser::signed_power);
      if (*sign == "-") call("unary -", *sign, 1);
      return;
    }
    component();
    if (const auto sign = take({"^", "**"})) {
      nested(*sign, &Parser::signed_power);
      call("pow", *sign, 2);
    }
  }

  void component() {
    value();
    while (true) {
      if (const auto open = take({"["})) {
        int count = items(*open, "]");
        while (const auto again = take({"["})) count += items(*again, "]");
        steps_.push_back({.kind = Kind::index, .offset = offset_of(*open), .count = count});
      } else if (take({"."})) {
        if (!is_in_word(next())) expected("the name of a component");
        steps_.push_back({.kind = Kind::member, .offset = at_});
        steps_.back().text = word();
      } else {
        return;
      }
    }
  }

  void value() {
    const char first = next();
    if (is_digit(first) || first == '.') return number();
    if (first == '"' || first == '\'') return quoted_name();
    if (is_letter(first)) return name_or_call();
    if (const auto open = take({"("})) {
      nested(*open, &Parser::either);
      return close(*open, ")");
    }
    const auto open = take({"["});
    if (!open) expected("a value");
    const int count = items(*open, "]");
    steps_.push_back({.kind = Kind::list, .offset = offset_of(*open), .count = count});
  }

  void number() {
    Step step{.kind = Kind::number, .offset = at_};
    const char* begin = text_.data() + at_;
    const auto [end, error] = std::from_chars(begin, text_.data() + text_.size(), step.number);
    if (error == std::errc::invalid_argument) expected("a value");
    if (error != std::errc()) fail(at_, "this number is out of the range of float64");
    at_ += end - begin;
    if (at_ < text_.size() && text_[at_] == '.') fail(at_, "this number has a point too many");
    steps_.push_back(step);
  }

  void quoted_name() {
    const std::size_t end = text_.find(text_[at_], at_ + 1);
    if (end == std::string_view::npos) fail(at_, "this quote is never closed");
    steps_.push_back({Kind::quoted_name, at_, std::string(text_.substr(at_ + 1, end - at_ - 1))});
    at_ = end + 1;
  }

  void name_or_call() {
    const std::string_view name = word();
    if (const auto open = take({"("})) return call(name, name, items(*open, ")"));
    if ((name == "point" || name == "cell") && take({":"})) {
      if (next() == '"' || next() == '\'') {
        quoted_name();
      } else {
        if (!is_in_word(next())) expected("the name of a field");
        steps_.push_back({Kind::quoted_name, at_, std::string(word())});
      }
      steps_.back().text.insert(0, std::string(name) + ":");
      return;
    }
    steps_.push_back({Kind::name, offset_of(name), std::string(name)});
  }

  /// Returns how many there are.
  int items(std::string_view open, std::string_view closing) {
    int count = 0;
    do {
      nested(open, &Parser::either);
      ++count;
    } while (take({","}));
    close(open, closing);
    return count;
  }

  void close(std::string_view open, std::string_view closing) {
    if (take({closing})) return;
    if (at_ == text_.size()) fail(offset_of(open), fmt::format("this {} is never closed", open));
    expected(fmt::format("an operator or {}", closing));
  }

  void nested(std::string_view cause, void (Parser::*part)()) {
    if (++depth_ > Expression::most_depth) {
      fail(offset_of(cause), fmt::format("it is nested more than {} deep", Expression::most_depth));
    }
    (this->*part)();
    --depth_;
  }

  void call(std::string_view function, std::string_view where, int count) {
    steps_.push_back({Kind::call, offset_of(where), std::string(function), 0, count});
  }

  /// Passes over spaces. 0 at the end.
  char next() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return at_ < text_.size() ? text_[at_] : '\0';
  }

  std::string_view word() {
    const std::size_t begin = at_;
    while (at_ < text_.size() && is_in_word(text_[at_])) ++at_;
    return text_.substr(begin, at_ - begin);
  }

  /// The first of the spellings that comes next, as a part of the text.
  std::optional<std::string_view> take(Spellings spellings) {
    next();
    const std::string_view rest = text_.substr(at_);
    for (const std::string_view spelling : spellings) {
      const std::size_t size = spelling.size();
      if (!rest.starts_with(spelling)) continue;
      if (is_letter(spelling[0]) && rest.size() > size && is_in_word(rest[size])) continue;
      at_ += size;
      return rest.substr(0, size);
    }
    return std::nullopt;
  }

  std::size_t offset_of(std::string_view part) const { return part.data() - text_.data(); }

  [[noreturn]] void expected(std::string_view what, std::string_view hint = "") {
    const bool is_word = is_in_word(next());
    const std::size_t offset = at_;
    if (offset == text_.size()) fail(offset, fmt::format("expected {}, but it ends here", what));
    const std::string_view found = is_word ? word() : text_.substr(offset, 1);
    fail(offset, fmt::format("expected {}, not {}{}", what, in_quotes(found), hint));
  }

  [[noreturn]] void fail(std::size_t offset, std::string_view message) const {
    throw UsageError(expression_.pointing_at(offset, message));
  }

  const Expression& expression_;
  std::string_view text_;
  std::size_t at_ = 0;
  int depth_ = 0;
  std::vector<Step> steps_;
};

}  // namespace

Expression::Expression(std::string text) : text_(std::move(text)) {
  if (text_.size() > most_bytes) {
    throw UsageError(
        fmt::format("the expression has {} bytes, and the limit is {}", text_.size(), most_bytes));
  }
  steps_ = Parser(*this, text_).parse();
}

std::string Expression::pointing_at(std::size_t offset, std::string_view message) const {
  const std::string_view before = std::string_view(text_).substr(0, offset);
  const auto starts_character = [](char c) { return (c & 0xc0) != 0x80; };
  const auto column =
      1 + std::ranges::count_if(before.substr(before.rfind('\n') + 1), starts_character);
  const auto line = 1 + std::ranges::count(before, '\n');
  return fmt::format("{}column {} of the expression: {}",
                     line > 1 ? fmt::format("line {}, ", line) : "", column, message);
}

}  // namespace sluice
