#include <sluice/io/common/numbers.hpp>
#include <sluice/io/volumes/header.hpp>

#include <climits>

namespace sluice::io {
namespace {

constexpr Id most_files = Id{1} << 17;

/// Fills in the one %d or %03d. No value if there is no such thing.
std::optional<std::string> numbered(std::string_view pattern, Id number) {
  const std::size_t begin = pattern.find('%');
  if (begin == std::string_view::npos) return std::nullopt;
  const std::size_t end = pattern.find_first_not_of("0123456789.", begin + 1);
  if (end == std::string_view::npos || (pattern[end] != 'd' && pattern[end] != 'i')) {
    return std::nullopt;
  }
  const std::string_view form = pattern.substr(begin + 1, end - begin - 1);
  const int width = parse_number<std::uint8_t>(form.substr(form.find('.') + 1)).value_or(0);
  const bool has_zeros = form.starts_with('0') || form.find('.') != std::string_view::npos;
  return fmt::format(
      "{}{}{}", pattern.substr(0, begin),
      has_zeros ? fmt::format("{:0{}}", number, width) : fmt::format("{:{}}", number, width),
      pattern.substr(end + 1));
}

}  // namespace

VolumeHeader::VolumeHeader(const InputFile& file, char separator,
                           std::optional<std::string_view> last_key)
    : cursor_(file, file.text()) {
  while (!cursor_.rest().empty()) {
    const std::string_view line = trimmed(cursor_.line());
    if (line.empty() && !last_key && !values_.empty()) return;
    const std::size_t split = line.find(separator);
    if (line.starts_with('#') || split == std::string_view::npos) continue;
    std::string key = lower_case(trimmed(line.substr(0, split)));
    std::erase(key, ' ');
    const std::string_view value = trimmed(line.substr(split + 1));
    // NRRD's free pairs, key:=value, may reuse the names of its fields.
    if (value.starts_with('=')) continue;
    values_[key] = value;
    if (key == last_key || (key == "datafile" && value.starts_with("LIST"))) return;
  }
}

void VolumeHeader::refuse(std::string_view value, std::string_view expected) const {
  Cursor(cursor_.file(), value).fail("expected {}, not {}", expected, excerpt(value));
}

std::string_view VolumeHeader::text(Keys keys) const {
  for (const std::string_view key : keys) {
    if (const auto found = values_.find(key); found != values_.end()) return found->second;
  }
  return {};
}

std::string_view VolumeHeader::required(std::string_view key) const {
  const std::string_view value = text({key});
  if (value.empty()) cursor_.fail("the header ends without '{}'", key);
  return value;
}

Id VolumeHeader::integer(Keys keys, Id otherwise) const {
  const std::string_view value = text(keys);
  if (value.empty()) return otherwise;
  const auto number = parse_number<std::int32_t>(value);
  if (!number || *number < -1) refuse(value, "a count");
  return *number;
}

std::vector<double> VolumeHeader::reals(Keys keys, std::size_t least) const {
  const std::string_view value = text(keys);
  std::vector<double> numbers;
  // Commas separate only within the brackets of a vector: elsewhere they may be decimal marks.
  const bool has_vectors = value.find('(') != std::string_view::npos;
  for (const std::string_view word : split_words(value, has_vectors ? " \t,()" : " \t")) {
    if (word == "none") continue;
    const auto number = parse_number<double>(word);
    if (!number) refuse(word, "a number");
    numbers.push_back(*number);
  }
  if (!value.empty() && numbers.size() < least) refuse(value, fmt::format("{} numbers", least));
  return numbers;
}

std::vector<Id> VolumeHeader::sizes(std::string_view key, std::string_view count_key) const {
  const std::string_view axes = required(count_key);
  const Id count = integer({count_key}, 0);
  if (count < 1 || count > 4) refuse(axes, "1 to 4 dimensions");
  Cursor numbers(cursor_.file(), required(key));
  if (numbers.words_left() != count) refuse(required(key), fmt::format("{} sizes", count));
  std::vector<Id> result(count);
  for (Id& size : result) size = numbers.count("a size");
  if (std::ranges::count(result, 0) > 0) refuse(required(key), "sizes above 0");
  return result;
}

std::vector<std::filesystem::path> VolumeHeader::data_files(std::string_view value) const {
  const InputFile& file = cursor_.file();
  const auto words = split_words(value);
  std::vector<std::filesystem::path> files;
  if (words[0] == "LIST") {
    for (const std::string_view line : split_words(rest(), "\r\n")) {
      if (!trimmed(line).empty()) files.push_back(file.neighbour(std::string(trimmed(line))));
    }
    if (files.empty()) cursor_.fail("the LIST names no files");
    return files;
  }
  if (words.size() < 4 || !numbered(words[0], 0)) return {file.neighbour(std::string(value))};
  const auto first = parse_number<std::int32_t>(words[1]);
  const auto last = parse_number<std::int32_t>(words[2]);
  const auto step = parse_number<std::int32_t>(words[3]);
  const Id count = first && last && step && *step != 0 ? (Id{*last} - *first) / *step + 1 : 0;
  if (count < 1 || count > most_files || words[0].size() > PATH_MAX) {
    refuse(value, fmt::format("a pattern and a range of 1 to {} files", most_files));
  }
  for (Id index = 0; index < count; ++index) {
    files.push_back(file.neighbour(*numbered(words[0], *first + index * *step)));
  }
  return files;
}

}  // namespace sluice::io
