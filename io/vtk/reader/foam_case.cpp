#include <sluice/io/common/cursor.hpp>
#include <sluice/io/common/numbers.hpp>
#include <sluice/io/vtk/formats/settle.hpp>
#include <sluice/io/vtk/reader/foam_case.hpp>
#include <sluice/io/vtk/reader/readers.hpp>

#include <vtk_zlib.h>

#include <cmath>
#include <utility>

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

using FoamFile = std::unique_ptr<gzFile_s, int (*)(gzFile)>;

FoamFile open_foam_file(const fs::path& path) {
  FoamFile file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) fail("{}", std::generic_category().message(errno));
  return file;
}

void skip_past(gzFile file, std::string_view end) {
  std::string last;
  for (int next = 0; last != end && (next = gzgetc(file)) >= 0;) {
    if (last.size() == end.size()) last.erase(0, 1);
    last += static_cast<char>(next);
  }
}

/// The bytes of an item of a binary list, by the header's `arch`; 0 if the list is no such thing.
Id item_bytes(std::string_view list, const std::vector<std::string>& header) {
  static const std::map<std::string_view, Id> components{{"List<scalar>", 1},
                                                         {"List<vector>", 3},
                                                         {"List<sphericalTensor>", 1},
                                                         {"List<symmTensor>", 6},
                                                         {"List<tensor>", 9}};
  const auto says = [&](const char* word) { return std::ranges::count(header, word) > 0; };
  if (list == "List<label>") return says("label=64") ? 8 : 4;
  if (list == "List<bool>") return 1;
  return components.contains(list) ? components.at(list) * (says("scalar=32") ? 4 : 8) : 0;
}

/// VTK takes the end of the file for the end of every dictionary that is still open.
void check_braces(const fs::path& path, const std::vector<std::string>& header) {
  const FoamFile open = open_foam_file(path);
  gzFile file = open.get();
  const bool is_binary = std::ranges::count(header, "binary") > 0;
  std::array<std::string, 3> words;
  Id depth = 0;
  // Those at the top: the header and boundaryField, for which a directive such as #include may
  // stand.
  Id dictionaries = 0;
  for (int next = gzgetc(file), before = 0; next >= 0; before = std::exchange(next, gzgetc(file))) {
    if (next == '"' || (before == '/' && (next == '/' || next == '*'))) {
      skip_past(file, next == '"' ? "\"" : next == '/' ? "\n" : "*/");
      next = ' ';
    }
    if (depth == 0 && (next == '{' || next == '#')) ++dictionaries;
    depth += (next == '{' ? 1 : 0) - (next == '}' ? 1 : 0);
    if (!is_binary) continue;
    const bool ends_word = next <= ' ' || next == '(';
    if (!ends_word) words[2] += static_cast<char>(next);
    if (ends_word && !words[2].empty()) words = {words[1], words[2], ""};
    if (next != '(') continue;
    const Id count = parse_number<Id>(words[1]).value_or(0);
    gzseek(file, checked_product(count, item_bytes(words[0], header)), SEEK_CUR);
    words = {};
  }
  if (depth > 0) fail("the file ends early, within a dictionary");
  const auto is_internal = [](const std::string& word) { return word.ends_with("::Internal"); };
  if (dictionaries < 2 && std::ranges::none_of(header, is_internal))
    fail("the file ends early, before boundaryField");
}

/// The words and braces at the start of a file, which may be compressed, without its comments.
std::vector<std::string> first_words(const fs::path& path, unsigned bytes) {
  const FoamFile file = open_foam_file(path);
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
bool check_field(const fs::path& path, bool is_read) {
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
  if (has_header && is_field_class(key[1])) {
    if (is_read) check_braces(path, {words.begin(), end});
    return key[1].starts_with("vol");
  }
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
std::set<fs::path> fields_in(const fs::path& time, const fs::path& case_folder,
                             const FieldNames& wanted) {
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
      const std::string name = path.extension() == ".gz" ? path.stem() : path.filename();
      const bool is_read = may_be_wanted(wanted, Association::cell, name) ||
                           may_be_wanted(wanted, Association::point, name);
      if (!in_file(path.lexically_relative(case_folder),
                   [&] { return check_field(path, is_read); }))
        continue;
      if (path.extension() == ".gz") path.replace_extension();
      fields.insert(path.lexically_relative(time));
    }
  }
  return fields;
}

/// The list of a mesh's patches; empty if there is none here. VTK accepts one that is cut short.
std::vector<std::string> boundary_of(const fs::path& mesh) {
  fs::path path = mesh / "boundary";
  if (!fs::exists(path)) path += ".gz";
  if (!fs::is_regular_file(path)) return {};
  return in_file(path, [&] {
    // Compressed, such a list shrinks a hundredfold at most.
    const std::uintmax_t room = (path.extension() == ".gz" ? 128 : 1) * fs::file_size(path) + 1;
    std::vector<std::string> words = first_words(path, std::min<std::uintmax_t>(room, INT32_MAX));
    const bool has_patches = std::ranges::count(words, "nFaces") > 0;
    const bool is_closed =
        !words.empty() && words.back().ends_with(')') && (!has_patches || words.end()[-2] == "}");
    if (!is_closed) fail("the file ends early, within the list of patches");
    return words;
  });
}

/// How many processors a processor's boundary shows there to be at least.
Id processors_named_by(const fs::path& processor) {
  const std::vector<std::string> words = boundary_of(processor / "constant" / "polyMesh");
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
    boundary_of(root / "constant" / "polyMesh");
    for (const auto& [time, folder] : times_in(root)) allow_time_for_all_in(folder / "polyMesh");
  }
}

std::set<fs::path> FoamCase::check_fields(double time, const FieldNames& wanted) const {
  std::vector<std::set<fs::path>> fields;
  std::set<fs::path> all;
  for (const fs::path& root : roots_) {
    const auto times = times_in(root);
    fields.emplace_back();
    if (!times.contains(time)) continue;
    allow_time_for_all_in(times.at(time));
    boundary_of(times.at(time) / "polyMesh");
    fields.back() = fields_in(times.at(time), folder_, wanted);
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
