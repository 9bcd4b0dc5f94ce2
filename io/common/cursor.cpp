#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/cursor.hpp>
#include <sluice/io/common/numbers.hpp>
#include <sluice/io/common/step.hpp>

#include <numeric>

namespace sluice::io {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{32} << 10;
constexpr std::size_t most_window_bytes = std::size_t{4} << 20;

constexpr bool is_space(char character) {
  return character == ' ' || (character >= '\t' && character <= '\r');
}

constexpr char lower(char character) {
  return character >= 'A' && character <= 'Z' ? static_cast<char>(character + 'a' - 'A')
                                              : character;
}

/// The first `size` bytes of `text`, and the rest of the word that they end in.
std::string_view whole_words(std::string_view text, std::size_t size) {
  size = std::min(size, text.size());
  while (size < text.size() && !separates(text[size - 1]) && !separates(text[size])) ++size;
  return text.substr(0, size);
}

/// Text in chunks of whole words, and how many words come before each and after the last.
struct CountedChunks {
  explicit CountedChunks(std::string_view text) {
    for (; !text.empty(); text.remove_prefix(chunks.back().size())) {
      chunks.push_back(whole_words(text, chunk_bytes));
    }
    first_word.resize(chunks.size() + 1);
    for_each_chunk({"count words", 2}, std::ssize(chunks), [&](Id begin, Id end) {
      for (Id chunk = begin; chunk < end; ++chunk)
        first_word[chunk + 1] = count_words(chunks[chunk]);
    });
    std::partial_sum(first_word.begin(), first_word.end(), first_word.begin());
  }

  std::vector<std::string_view> chunks;
  std::vector<Id> first_word;
};

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower);
  return result;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower, lower);
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split_words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t begin = text.find_first_not_of(separators); begin < text.size();) {
    const std::size_t end = text.find_first_of(separators, begin);
    words.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return words;
}

std::string_view Cursor::advance(std::size_t size) {
  const std::string_view passed = rest_.substr(0, size);
  rest_.remove_prefix(passed.size());
  return passed;
}

std::string_view Cursor::word() {
  advance(std::ranges::find_if_not(rest_, is_space) - rest_.begin());
  if (!rest_.empty()) latest_ = rest_.data();
  return advance(std::ranges::find_if(rest_, is_space) - rest_.begin());
}

std::string_view Cursor::word_on_line() {
  advance(rest_.find_first_not_of(" \t"));
  return rest_.empty() || is_space(rest_.front()) ? std::string_view() : word();
}

std::string_view Cursor::line() {
  latest_ = rest_.data();
  const auto is_line_end = [](char character) { return character == '\n' || character == '\r'; };
  const std::string_view text = advance(std::ranges::find_if(rest_, is_line_end) - rest_.begin());
  advance(rest_.starts_with("\r\n") ? 2 : 1);
  return text;
}

bool Cursor::take(std::string_view keyword) {
  // Looks no further than it must: what follows may be a long stretch of binary data.
  Cursor ahead = *this;
  ahead.advance(std::ranges::find_if_not(rest_, is_space) - rest_.begin());
  if (!equal_ignoring_case(ahead.rest_.substr(0, keyword.size()), keyword)) return false;
  if (ahead.word().size() != keyword.size()) return false;
  *this = ahead;
  return true;
}

std::string_view Cursor::needed_word(std::string_view what) {
  const std::string_view found = word();
  if (found.empty()) fail("the file ends early, before {}", what);
  return found;
}

void Cursor::expect(std::string_view keyword) {
  const std::string_view found = needed_word(keyword);
  if (!equal_ignoring_case(found, keyword)) fail("expected {}, not {}", keyword, excerpt(found));
}

Id Cursor::count(std::string_view what) {
  const std::string_view found = needed_word(what);
  const auto number = parse_number<Id>(found);
  if (!number || *number < 0) fail("expected {}, not {}", what, excerpt(found));
  return checked_product(*number, 1);
}

double Cursor::real(std::string_view what) {
  const std::string_view found = needed_word(what);
  const auto number = parse_number<double>(found);
  if (!number) fail("expected {}, not {}", what, excerpt(found));
  return *number;
}

Id Cursor::read_window(std::size_t size, ValueType type, std::byte* target) {
  const std::string_view window = whole_words(rest_, size);
  const CountedChunks counted(window);
  const auto words_in = [&](Id chunk) {
    return counted.first_word[chunk + 1] - counted.first_word[chunk];
  };
  std::vector<ParsedRun> runs(target == nullptr ? 0 : counted.chunks.size());
  for_each_chunk({"read numbers", 1}, std::ssize(runs), [&](Id begin, Id end) {
    for (Id chunk = begin; chunk < end; ++chunk) {
      runs[chunk] = parse_numbers(counted.chunks[chunk], words_in(chunk), type,
                                  target + counted.first_word[chunk] * size_of(type));
    }
  });
  for (Id chunk = 0; chunk < std::ssize(runs); ++chunk) {
    if (runs[chunk].count == words_in(chunk)) continue;
    advance(runs[chunk].end - rest_.data());
    return counted.first_word[chunk] + runs[chunk].count;
  }
  file_->release(advance(window.size()));
  return counted.first_word.back();
}

void Cursor::read_numbers(ValueType type, Id count, std::byte* target, std::string_view what) {
  const Step step("read numbers", count);
  const auto place_of = [&](Id index) { return target ? target + index * size_of(type) : nullptr; };
  Id done = 0;
  // A word and its separator take two bytes, so such a window cannot reach past the array's end.
  const auto window_size = [&] {
    return std::min(static_cast<std::size_t>(2 * (count - done)), most_window_bytes);
  };
  while (count > done && window_size() >= 2 * chunk_bytes) {
    const std::size_t left = rest_.size();
    const Id found = read_window(window_size() - 1, type, place_of(done));
    if (rest_.size() == left) break;
    done += found;
    step.advance(found);
  }
  const ParsedRun run = parse_numbers(rest_, count - done, type, place_of(done));
  latest_ = advance(run.end - rest_.data()).end();
  step.advance(run.count);
  done += run.count;
  if (done == count) return;

  const std::string_view found = word();
  if (found.empty()) fail("{} has {} of {} values", what, done, count);
  fail("{} has {} of {} values, and then {}, which is no {}", what, done, count, excerpt(found),
       name_of(type));
}

AnyArray Cursor::numbers(ValueType type, Id count, std::string_view what) {
  if (count > std::ssize(rest_) / 2 + 1) {
    fail("{} has at most {} of {} values", what, words_left(), count);
  }
  AnyArray values(type, count);
  file_->claim(values.bytes().size());
  read_numbers(type, count, bytes_for_writing(values), what);
  return values;
}

void Cursor::skip_numbers(Id count, std::string_view what) {
  read_numbers(ValueType::float64, count, nullptr, what);
}

Id Cursor::words_left() const {
  const Step step("count words", rest_.size());
  Id count = 0;
  for (Cursor ahead = *this; !ahead.rest_.empty();) {
    count += ahead.read_window(most_window_bytes, ValueType::float64, nullptr);
  }
  return count;
}

void Cursor::pause() {
  const std::string_view passed(released_, rest_.begin());
  if (passed.size() < most_window_bytes / 4) return;
  check_cancelled();
  file_->release(passed);
  released_ = rest_.data();
}

std::string_view Cursor::bytes(Id count, std::size_t width, std::string_view what) {
  const auto available = static_cast<Id>(rest_.size() / width);
  if (count > available)
    fail("the file ends early: {} has {} of {} values", what, available, count);
  return advance(count * width);
}

}  // namespace sluice::io
