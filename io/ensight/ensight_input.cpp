#include <sluice/io/common/numbers.hpp>
#include <sluice/io/ensight/ensight_input.hpp>

namespace sluice::io {
namespace {

using enum EnSightForm::Kind;

constexpr Id line_bytes = 80;
constexpr Id number_bytes = 4;

EnSightForm::Kind kind_of(std::string_view bytes) {
  const std::string start = lower_case(bytes.substr(0, 18));
  if (start.starts_with("c binary")) return c_binary;
  return start.ends_with("fortran binary") ? fortran_binary : text;
}

}  // namespace

EnSightInput::EnSightInput(const InputFile& file, std::optional<Id> step, EnSightForm& form,
                           bool sets_form)
    : cursor_(file, file.bytes()), form_(form), is_in_step_(step.has_value()) {
  if (sets_form) form_.kind = kind_of(file.bytes());
  if (is_text() && !file.bytes().ends_with('\n')) fail("the file ends early, within a line");
  if (sets_form && !is_text()) skip_line();
  if (step) go_to_step(*step);
}

void EnSightInput::go_to_step(Id step) {
  const std::string_view rest = cursor_.rest();
  std::size_t at = rest.find("BEGIN TIME STEP");
  for (Id passed = 0; passed < step && at < rest.size(); ++passed)
    at = rest.find("BEGIN TIME STEP", at + 1);
  if (at >= rest.size()) fail("the file ends early, before its step {}", step + 1);
  cursor_.bytes(static_cast<Id>(at), 1, "the earlier steps");
  left_in_record_ = line_bytes;
  skip_line();
}

Id EnSightInput::binary_number(std::string_view bytes, Id most) {
  if (std::ssize(bytes) != number_bytes) cursor_.fail("a record ends within a number");
  const auto in_order = [&](ByteOrder order) {
    Id number = 0;
    decode_numbers(bytes.begin(), {ValueType::uint32, order}, &number, ValueType::int64, 1);
    return number;
  };
  const Id little = in_order(ByteOrder::little);
  if (!form_.order && little != 0)
    form_.order = little <= most ? ByteOrder::little : ByteOrder::big;
  return in_order(form_.order.value_or(ByteOrder::little));
}

std::string_view EnSightInput::binary(Id bytes, std::string_view what) {
  const auto take_bytes = [&](Id size) {
    if (size > std::ssize(cursor_.rest())) fail("the file ends early, within {}", what);
    return cursor_.bytes(size, 1, what);
  };
  if (form_.kind == c_binary) return take_bytes(bytes);
  std::string_view last;
  for (; bytes > 0; bytes -= std::ssize(last)) {
    if (left_in_record_ == 0) left_in_record_ = binary_number(take_bytes(number_bytes), line_bytes);
    last = take_bytes(std::min(bytes, left_in_record_));
    left_in_record_ -= std::ssize(last);
    if (left_in_record_ == 0) take_bytes(number_bytes);
  }
  return last;
}

std::string_view EnSightInput::text_line() {
  std::string_view line;
  while ((line.empty() || line.starts_with('#')) && !cursor_.rest().empty())
    line = trimmed(cursor_.line());
  return line.starts_with('#') ? std::string_view() : line;
}

std::string EnSightInput::heading() {
  // Fortran gives an empty list a record too.
  const std::string_view empty_record("\0\0\0\0\0\0\0\0", 2 * number_bytes);
  while (form_.kind == fortran_binary && left_in_record_ == 0 &&
         cursor_.rest().starts_with(empty_record)) {
    cursor_.bytes(2, number_bytes, "a record");
  }
  std::string_view line;
  if (!cursor_.rest().empty()) line = is_text() ? text_line() : binary(line_bytes, "a heading");
  std::string found = lower_case(trimmed(line.substr(0, line.find('\0'))));
  if (found.empty() && !cursor_.rest().empty()) cursor_.fail("expected a heading");
  if (found.empty() && is_in_step_) fail("the file ends early, before END TIME STEP");
  return found.starts_with("end time step") ? "" : found;
}

std::string EnSightInput::peek() const {
  return EnSightInput(*this).heading();
}

void EnSightInput::skip_line() {
  if (cursor_.rest().empty()) fail("the file ends early, before a description");
  is_text() ? cursor_.line() : binary(line_bytes, "a description");
}

bool EnSightInput::take(std::string_view start) {
  return peek().starts_with(start) && !heading().empty();
}

void EnSightInput::expect(std::string_view start) {
  const std::string found = heading();
  if (found.empty()) fail("the file ends early, before '{}'", start);
  if (!found.starts_with(start)) cursor_.fail("expected '{}', not {}", start, excerpt(found));
}

Id EnSightInput::count(std::string_view what) {
  if (is_text()) return cursor_.count(what);
  return binary_number(binary(number_bytes, what), std::ssize(cursor_.rest()));
}

Id EnSightInput::part_number() {
  const std::string line = peek();
  expect("part");
  if (!is_gold()) {
    const auto number = parse_number<Id>(trimmed(std::string_view(line).substr(4)));
    if (!number) cursor_.fail("expected the number of a part");
    return *number;
  }
  constexpr Id most_parts = 65535;
  if (!is_text()) return binary_number(binary(number_bytes, "a part's number"), most_parts);
  const Id number = cursor_.count("a part's number");
  cursor_.line();
  return number;
}

Id EnSightInput::sum(Id count, std::string_view what) {
  Id total = 0;
  for (; count > 0; --count) total = checked_product(total + this->count(what), 1);
  return total;
}

std::string_view EnSightInput::number_line(std::string_view what) {
  cursor_.pause();
  const std::string_view line = text_line();
  if (line.empty()) fail("the file ends early, within {}", what);
  // Numbers of a fixed width may run together, so they are not parsed here.
  if (lower_case(line).find_first_not_of("0123456789 .+-e\tdnaif") != std::string::npos) {
    cursor_.fail("{} cannot stand among {}", excerpt(line), what);
  }
  return line;
}

void EnSightInput::skip(Id count, Id per_line, std::string_view what) {
  if (!is_text() || per_line == 1 || !is_gold()) {
    return skip_lists(count, divide_rounding_up(count, per_line), what);
  }
  for (; count > 0; count -= per_line) {
    const Id found = count_words(number_line(what));
    if (found != per_line) cursor_.fail("a line of {} has {} of {} numbers", what, found, per_line);
  }
}

void EnSightInput::skip_lists(Id count, Id lines, std::string_view what) {
  if (!is_text()) binary(checked_product(count, number_bytes), what);
  for (; is_text() && lines > 0; --lines) number_line(what);
}

}  // namespace sluice::io
