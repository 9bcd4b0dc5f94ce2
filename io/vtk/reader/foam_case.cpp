#include <sluice/io/common/cursor.hpp>
#include <sluice/io/common/numbers.hpp>
#include <sluice/io/vtk/reader/foam_case.hpp>
#include <sluice/io/vtk/reader/readers.hpp>

#include <vtk_zlib.h>

#include <cmath>

namespace sluice::io {
namespace {

namespace fs = std::filesystem;

/// The folders of a case or a processor that are named after a time.
std::map<double, fs::path> times_in(const fs::path& root) {
  std::map<double, fs::path> times;
  for (const auto& entry : fs::directory_iterator(root)) {
    const auto time = parse_number<double>(entry.path().filename().native());
    if (time && std::isfinite(*time) && entry.is_directory()) times.emplace(*time, entry.path());
  }
  return times;
}

void allow_time_for_all_in(const fs::path& folder) {
  allow_time_for(folder);
  if (!fs::is_directory(folder)) return;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) allow_time_for(entry.path());
}

/// The words and braces at the start of a file, which may be compressed, without its comments.
std::vector<std::string> first_words(const fs::path& path, unsigned bytes) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) fail("{}", std::generic_category().message(errno));
  std::string stored(bytes, '\0');
  stored.resize(std::max(gzread(file.get(), stored.data(), bytes), 0));
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status != Z_OK) fail("the compressed data is damaged or cut short");
  std::string text;
  for (std::string_view rest = stored; !rest.empty();) {
    const std::string_view end = rest.starts_with("//") ? "\n" : rest.starts_with("/*") ? "*/" : "";
    if (end.empty()) {
      text +=
          rest[0] == '{' || rest[0] == '}' ? std::string{' ', rest[0], ' '} : std::string{rest[0]};
      rest.remove_prefix(1);
    } else {
      text += ' ';
      rest.remove_prefix(std::min(rest.find(end, 2), rest.size() - end.size()) + end.size());
    }
  }
  const auto words = split_words(text, " \t\r\n;\"");
  return {words.begin(), words.end()};
}

bool is_field_class(std::string_view name) {
  for (const char* place : {"vol", "surface", "point", "area", "edge"}) {
    for (const char* type : {"Scalar", "Vector", "SphericalTensor", "SymmTensor", "Tensor"}) {
      const std::string known = fmt::format("{}{}Field", place, type);
      if (name == known || name == known + "::Internal") return true;
    }
  }
  return false;
}

/// Whether the file is a field of the cells. Beside those lie dictionaries, and texts that they
/// include.
bool check_header(const fs::path& path) {
  constexpr unsigned header_bytes = 8192;
  const std::vector<std::string> words = first_words(path, header_bytes);
  if (words.empty() || (words.size() == 1 && std::string_view("FoamFile").starts_with(words[0]))) {
    fail("the file ends early, before its header");
  }
  const auto end = std::ranges::find(words, "}");
  const auto key = std::find(words.begin(), end, "class");
  const auto has = [&](const char* word) { return std::find(words.begin(), end, word) != end; };
  const bool has_header = words[0] == "FoamFile" && words.size() > 1 && words[1] == "{" &&
                          end != words.end() && end - key > 1 && has("format") && has("object");
  if (has_header && is_field_class(key[1])) return key[1].starts_with("vol");
  const bool holds_field =
      std::ranges::count(words, "internalField") > 0 && std::ranges::count(words, "dimensions") > 0;
  if (!has_header && (words[0] == "FoamFile" || holds_field))
    fail("the header is damaged or cut short");
  if (holds_field && key[1] != "dictionary") fail("{} is no class of field", excerpt(key[1]));
  return false;
}

bool is_passed_over(const fs::path& path) {
  const std::set<std::string> backups{".bak", ".old", ".save", ".orig"};
  const std::string name = (path.extension() == ".gz" ? path.stem() : path.filename()).native();
  return name.starts_with('.') || name.ends_with('~') || name.ends_with("_0") ||
         backups.contains(extension_of(path));
}

/// The fields of a time's folder and of its regions, by their paths within it.
std::set<fs::path> fields_in(const fs::path& time, const fs::path& case_folder) {
  std::vector folders{time};
  for (const auto& entry : fs::directory_iterator(time)) {
    const fs::path mesh = time.parent_path() / "constant" / entry.path().filename() / "polyMesh";
    if (entry.is_directory() && fs::exists(mesh)) folders.push_back(entry.path());
  }
  std::set<fs::path> fields;
  for (const fs::path& folder : folders) {
    for (const auto& entry : fs::directory_iterator(folder)) {
      fs::path path = entry.path();
      if (!entry.is_regular_file() || is_passed_over(path)) continue;
      if (!in_file(path.lexically_relative(case_folder), [&] { return check_header(path); }))
        continue;
      if (path.extension() == ".gz") path.replace_extension();
      fields.insert(path.lexically_relative(time));
    }
  }
  return fields;
}

/// How many processors a processor's boundary shows there to be at least.
Id processors_named_by(const fs::path& processor) {
  fs::path boundary = processor / "constant" / "polyMesh" / "boundary";
  if (!fs::exists(boundary)) boundary += ".gz";
  if (!fs::exists(boundary)) return 0;
  constexpr unsigned boundary_bytes = 1 << 20;
  const std::vector<std::string> words = first_words(boundary, boundary_bytes);
  Id count = 0;
  for (std::size_t at = 1; at < words.size(); ++at) {
    if (words[at - 1] == "neighbProcNo")
      count = std::max(count, Id{parse_number<int>(words[at]).value_or(0)} + 1);
  }
  return count;
}

/// Whether the processors are needed for the mesh or for the latest time.
bool is_ahead(const fs::path& processor, const fs::path& folder) {
  const auto own = times_in(folder);
  const auto theirs = times_in(processor);
  const bool lacks_mesh = fs::exists(processor / "constant" / "polyMesh") &&
                          !fs::exists(folder / "constant" / "polyMesh");
  return lacks_mesh ||
         (!theirs.empty() && (own.empty() || theirs.rbegin()->first > own.rbegin()->first));
}

}  // namespace

FoamCase::FoamCase(const fs::path& file) : folder_(fs::absolute(file).parent_path()) {
  if (file.filename() == "controlDict") folder_ = folder_.parent_path();
  Id count = 0;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with("processor") || !entry.is_directory()) continue;
    if (name.starts_with("processors") && is_ahead(entry.path(), folder_)) {
      fail("{} is in the collated format, which is not read; run reconstructPar", name);
    }
    count = std::max(count, Id{parse_number<int>(name.substr(9)).value_or(-1)} + 1);
  }
  for (Id number = 0; number < count; ++number) {
    const fs::path processor = folder_ / fmt::format("processor{}", number);
    if (!fs::is_directory(processor)) fail("{} is missing", processor.filename().native());
    if (number == 0 && !is_ahead(processor, folder_)) break;
    count = std::max(count, processors_named_by(processor));
    roots_.push_back(processor);
  }
  is_decomposed_ = !roots_.empty();
  if (!is_decomposed_) roots_ = {folder_};
  for (const fs::path& root : roots_) {
    allow_time_for_all_in(root / "constant");
    for (const auto& [time, folder] : times_in(root)) allow_time_for_all_in(folder / "polyMesh");
  }
}

std::set<fs::path> FoamCase::check_fields(double time) const {
  std::vector<std::set<fs::path>> fields;
  std::set<fs::path> all;
  for (const fs::path& root : roots_) {
    const auto times = times_in(root);
    fields.emplace_back();
    if (!times.contains(time)) continue;
    allow_time_for_all_in(times.at(time));
    fields.back() = fields_in(times.at(time), folder_);
    all.insert(fields.back().begin(), fields.back().end());
  }
  for (std::size_t root = 0; root < roots_.size(); ++root) {
    for (const fs::path& field : all) {
      if (!fields[root].contains(field))
        fail("processor{} lacks the field {} at time {}", root, field.native(), time);
    }
  }
  return all;
}

}  // namespace sluice::io
