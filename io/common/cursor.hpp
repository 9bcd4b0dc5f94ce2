#pragma once

#include <sluice/io/common/input_file.hpp>
#include <sluice/io/common/messages.hpp>

#include <fmt/format.h>

#include <vector>

namespace sluice::io {

std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
std::string_view trimmed(std::string_view text);
std::vector<std::string_view> split_words(std::string_view text,
                                          std::string_view separators = " \t\r\n");

/// Moves through part of a file, by words, lines, numbers and bytes. Where a function takes `what`,
/// that names the thing being read in its errors.
class Cursor {
 public:
  Cursor(const InputFile& file, std::string_view text)
      : file_(&file), rest_(text), latest_(text.data()) {}

  const InputFile& file() const { return *file_; }
  std::string_view rest() const { return rest_; }
  /// Whether only white space is left.
  bool at_end() const { return Cursor(*this).word().empty(); }

  /// The next word; empty at the end.
  std::string_view word();
  /// The same, but empty at the end of the line.
  std::string_view word_on_line();
  /// The rest of the line, without its end.
  std::string_view line();
  /// Passes the next word if it is `keyword`, in any case.
  bool take(std::string_view keyword);
  void expect(std::string_view keyword);

  /// An integer that is not negative.
  Id count(std::string_view what);
  double real(std::string_view what);

  /// Words as numbers, read in parallel.
  AnyArray numbers(ValueType type, Id count, std::string_view what);
  void skip_numbers(Id count, std::string_view what);
  /// How many words are left.
  Id words_left() const;

  /// The bytes of `count` values of `width` bytes each.
  std::string_view bytes(Id count, std::size_t width, std::string_view what);

  /// For long loops over words or bytes: looks for cancellation, and releases what has been passed.
  void pause();

  /// Throws Error, with the place of what was read last.
  template <class... Arguments>
  [[noreturn]] void fail(fmt::format_string<Arguments...> format,
                         const Arguments&... arguments) const {
    io::fail("{}: {}", file_->place(latest_),
             fmt::vformat(format.str, fmt::make_format_args(arguments...)));
  }

 private:
  std::string_view advance(std::size_t size);
  std::string_view needed_word(std::string_view what);
  void read_numbers(ValueType type, Id count, std::byte* target, std::string_view what);
  /// Reads the words that begin in the next `size` bytes, or up to a bad one; returns how many.
  Id read_window(std::size_t size, ValueType type, std::byte* target);

  const InputFile* file_;
  std::string_view rest_;
  const char* latest_;
  const char* released_ = latest_;
};

}  // namespace sluice::io
