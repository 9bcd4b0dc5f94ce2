#include <sluice/io/common/numbers.hpp>

#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

namespace sluice::io {
namespace {

/// Null if there is no number at `begin`. Reals round to zero or infinity, as strtod's do.
template <class T>
const char* parse_plain(const char* begin, const char* end, T& value) {
  const auto [stop, error] = fast_float::from_chars(begin, end, value);
  const bool is_rounded = std::is_floating_point_v<T> && error == std::errc::result_out_of_range;
  return error == std::errc{} || is_rounded ? stop : nullptr;
}

std::string in_c_spelling(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const std::string sign = word.starts_with('-') ? "-" : "";
  const std::string_view digits = word.substr(sign.size());
  if (digits.starts_with("1.#INF")) return sign + "inf";
  for (const char* spelling : {"1.#QNAN", "1.#SNAN", "1.#IND"}) {
    if (digits.starts_with(spelling)) return "nan";
  }
  std::string text(word);
  const std::size_t exponent = text.find_first_not_of("0123456789.", sign.size());
  if (exponent == std::string::npos) return text;
  if (text[exponent] == 'D' || text[exponent] == 'd') text[exponent] = 'e';
  // Fortran drops the letter only to make room for a third digit.
  const bool lacks_letter = (text[exponent] == '+' || text[exponent] == '-') &&
                            text.size() - exponent == 4 && text.find('.') < exponent;
  if (lacks_letter) text.insert(exponent, "e");
  return text;
}

template <class T>
bool parse_unusual(std::string_view word, T& value) {
  const std::string text = in_c_spelling(word);
  const char* end = text.data() + text.size();
  if (parse_plain(text.data(), end, value) == end) return true;
  if constexpr (std::is_integral_v<T>) {
    // Only where a double is sure to hold the integer that was meant.
    constexpr double exact = 0x1p53;
    double real = 0;
    if (parse_plain(text.data(), end, real) != end || real != std::trunc(real)) return false;
    if (std::abs(real) >= exact || !std::in_range<T>(static_cast<Id>(real))) return false;
    value = static_cast<T>(real);
    return true;
  }
  return false;
}

const char* word_end(const char* at, const char* end) {
  return std::find_if(at, end, separates);
}

template <class T>
ParsedRun parse_run(std::string_view text, Id most, T* target) {
  const char* const end = text.data() + text.size();
  ParsedRun run{0, text.begin()};
  for (; run.count < most; ++run.count) {
    const char* word = run.end;
    while (word != end && separates(*word)) ++word;
    if (word == end) break;
    const char* stop = parse_plain(word, end, target[run.count]);
    if (stop == nullptr || (stop != end && !separates(*stop))) [[unlikely]] {
      stop = word_end(word, end);
      if (!parse_unusual({word, stop}, target[run.count])) break;
    }
    run.end = stop;
  }
  return run;
}

ParsedRun skip_run(std::string_view text, Id most) {
  const char* const end = text.data() + text.size();
  ParsedRun run{0, text.begin()};
  for (; run.count < most; ++run.count) {
    const char* word = std::find_if_not(run.end, end, separates);
    if (word == end) break;
    run.end = word_end(word, end);
  }
  return run;
}

}  // namespace

bool parse_number(std::string_view word, ValueType type, void* target) {
  const ParsedRun run = parse_numbers(word, 1, type, target);
  return run.count == 1 && run.end == word.data() + word.size();
}

Id count_words(std::string_view text) {
  if (text.empty()) return 0;
  Id count = separates(text[0]) ? 0 : 1;
  // Byte-wide sums over short stretches keep every lane of a vector busy.
  constexpr std::size_t stretch = 256;
  for (std::size_t begin = 1; begin < text.size(); begin += stretch) {
    const std::size_t end = std::min(text.size(), begin + stretch);
    std::uint8_t starts = 0;
    for (std::size_t at = begin; at < end; ++at) {
      starts += static_cast<int>(separates(text[at - 1])) & static_cast<int>(!separates(text[at]));
    }
    count += starts;
  }
  return count;
}

ParsedRun parse_numbers(std::string_view text, Id most, ValueType type, void* target) {
  if (target == nullptr) return skip_run(text, most);
  return with_value_type(type,
                         [&]<class T>() { return parse_run(text, most, static_cast<T*>(target)); });
}

}  // namespace sluice::io
