#include <sluice/io/collections/collection.hpp>
#include <sluice/io/collections/collections.hpp>
#include <sluice/io/common/messages.hpp>
#include <sluice/io/common/numbers.hpp>

#include <nlohmann/json.hpp>

namespace sluice::io {

namespace fs = std::filesystem;

std::unique_ptr<Source> open_json_series(const InputFile& file) {
  std::vector<std::pair<double, Entry>> files;
  try {
    const auto series = nlohmann::json::parse(file.text());
    for (const auto& step : series.at("files")) {
      files.emplace_back(step.value("time", static_cast<double>(files.size())),
                         Entry{.file = file.neighbour(step.at("name").get<std::string>())});
    }
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    fail("this is no list of files and times:{}", message.substr(message.find(']') + 1));
  }
  return std::make_unique<Collection>(file.path(), std::move(files));
}

std::vector<std::pair<double, fs::path>> numbered_files(const fs::path& pattern) {
  const std::string name = pattern.filename();
  const std::string before = name.substr(0, name.find('*'));
  const std::string after = name.substr(before.size() + 1);
  std::vector<std::pair<double, fs::path>> files;
  for (const auto& entry : fs::directory_iterator(pattern.parent_path() / ".")) {
    const std::string found = entry.path().filename();
    if (found.size() < name.size() || !found.starts_with(before) || !found.ends_with(after))
      continue;
    const std::string digits = found.substr(before.size(), found.size() - name.size() + 1);
    const auto number = parse_number<double>(digits);
    if (number && digits.find_first_not_of("0123456789.") == std::string::npos) {
      files.emplace_back(*number, pattern.parent_path() / found);
    }
  }
  if (files.empty()) fail("no file has this name with a number in place of the *");
  std::ranges::sort(files);
  return files;
}

std::unique_ptr<Source> open_numbered_series(const fs::path& pattern) {
  std::vector<std::pair<double, Entry>> files;
  for (const auto& [number, file] : numbered_files(pattern)) {
    if (!files.empty() && files.back().first == number) {
      fail("{} and {} have the same number", files.back().second.file.native(), file.native());
    }
    files.emplace_back(number, Entry{.file = file});
  }
  return std::make_unique<Collection>(pattern, std::move(files));
}

}  // namespace sluice::io
