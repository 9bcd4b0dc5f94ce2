#pragma once

#include <sluice/algorithms/types.hpp>
#include <sluice/algorithms/value_type.hpp>

#include <optional>
#include <string_view>

// Numbers as text, whatever the locale. Besides C's spellings, these are read: a plus sign,
// Fortran's 1.5D+01 and 1.5-101, Windows' 1.#QNAN and 1.#INF, and 3.0 or 1e3 for an integer.

namespace sluice::io {

/// Stores the number that the whole of `word` spells; false if it spells none of that type.
bool parse_number(std::string_view word, ValueType type, void* target);

template <class T>
std::optional<T> parse_number(std::string_view word) {
  T value{};
  return parse_number(word, value_type_of<T>, &value) ? std::optional(value) : std::nullopt;
}

/// Whether a character separates the numbers of an array.
constexpr bool separates(char character) {
  return static_cast<std::uint8_t>(character) <= ' ';
}

/// The number of words in `text`.
Id count_words(std::string_view text);

struct ParsedRun {
  Id count = 0;
  /// After the last word that was taken.
  const char* end = nullptr;
};

/// Parses up to `most` words of `text` into `target`, or passes over them if that is null. Stops
/// before a word that is no number of that type.
ParsedRun parse_numbers(std::string_view text, Id most, ValueType type, void* target);

}  // namespace sluice::io
