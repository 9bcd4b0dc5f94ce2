#pragma once

#include <sluice/io/common/cursor.hpp>

namespace sluice::io {

/// How the files of a case are written, which only the geometry's file says.
struct EnSightForm {
  enum class Kind : std::uint8_t { text, c_binary, fortran_binary };

  bool is_gold = true;
  Kind kind = Kind::text;
  /// Found from the first number.
  std::optional<ByteOrder> order;
};

/// A place in one of EnSight's data files. Every function throws Error where the file has no more
/// of what is asked for.
class EnSightInput {
 public:
  /// `step` counts from 0, in a file that holds several. A geometry's file sets `form`.
  EnSightInput(const InputFile& file, std::optional<Id> step, EnSightForm& form, bool sets_form);

  bool is_gold() const { return form_.is_gold; }
  bool is_text() const { return form_.kind == EnSightForm::Kind::text; }

  /// The next line that is not blank, in lower case; empty at the end of the file or the step.
  std::string peek() const;
  std::string heading();
  /// Passes the next line, whatever it is.
  void skip_line();
  /// Passes the next heading if it begins with `start`.
  bool take(std::string_view start);
  void expect(std::string_view start);

  Id count(std::string_view what);
  /// The number of the part whose heading comes next.
  Id part_number();
  /// Adds up a list of sizes.
  Id sum(Id count, std::string_view what);
  /// Passes `count` numbers, which in text are `per_line` to a line.
  void skip(Id count, Id per_line, std::string_view what);
  /// The same for `lines` lists of any lengths.
  void skip_lists(Id count, Id lines, std::string_view what);

  const Cursor& cursor() const { return cursor_; }

 private:
  void go_to_step(Id step);
  std::string_view text_line();
  std::string_view number_line(std::string_view what);
  /// The next bytes, without Fortran's marks around records. Returns the last stretch of them.
  std::string_view binary(Id bytes, std::string_view what);
  Id binary_number(std::string_view bytes, Id most);

  Cursor cursor_;
  EnSightForm& form_;
  bool is_in_step_;
  Id left_in_record_ = 0;
};

}  // namespace sluice::io
