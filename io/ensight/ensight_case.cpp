#include <sluice/io/common/numbers.hpp>
#include <sluice/io/ensight/ensight_case.hpp>
#include <sluice/io/ensight/ensight_files.hpp>

#include <fmt/ranges.h>

namespace sluice::io {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string_view>;

/// The number takes the place of a run of asterisks, with as many digits.
fs::path numbered(const fs::path& pattern, Id number) {
  std::string name = pattern.native();
  const std::size_t last = name.rfind('*');
  if (last == std::string::npos) return pattern;
  const std::size_t width = last - name.find_last_not_of('*', last);
  return name.replace(last + 1 - width, width, fmt::format("{:0{}}", number, width));
}

bool has(std::string_view key, std::string_view word) {
  return key.find(word) != std::string_view::npos;
}

void read_numbers(Cursor& cursor, std::vector<double>& numbers, Id count, std::string_view what) {
  while (std::ssize(numbers) < count) numbers.push_back(cursor.real(what));
}

}  // namespace

class EnSightCase::Parser {
 public:
  Parser(const InputFile& file, EnSightCase& result) : cursor_(file, file.text()), case_(result) {}

  void parse() {
    while (!cursor_.rest().empty()) {
      const Cursor start = cursor_;
      const std::string_view line = trimmed(cursor_.line());
      const std::size_t colon = line.find(':');
      if (line.empty() || line.starts_with('#')) continue;
      if (colon == std::string_view::npos) {
        begin_section(line);
        continue;
      }
      // The numbers after a colon may run over several lines.
      Cursor values(cursor_.file(), {line.begin() + colon + 1, start.rest().end()});
      const Words words = split_words(line.substr(colon + 1), " \t\"");
      read_entry(lower_case(trimmed(line.substr(0, colon))), words, values);
    }
  }

 private:
  void begin_section(std::string_view line) {
    static const std::set<std::string_view> sections{
        "FORMAT",   "GEOMETRY",           "VARIABLE", "TIME",   "FILE",
        "MATERIAL", "BLOCK_CONTINUATION", "SCRIPTS",  "SERVERS"};
    const std::string_view word = split_words(line)[0];
    if (sections.contains(word)) {
      section_ = word;
    } else if (!parse_number<double>(word) && section_ != "MATERIAL") {
      cursor_.fail("{} is neither a section nor an entry", excerpt(line));
    }
  }

  void read_entry(const std::string& key, Words words, Cursor& values) {
    if (key == "type" && !words.empty()) {
      case_.is_gold_ = equal_ignoring_case(words.back(), "gold");
      case_.lists_other_cases_ = words[0] == "master_server";
    } else if (key == "model" || key == "measured") {
      const auto change = std::ranges::find(words, "change_coords_only");
      if (change != words.end() && key == "model") case_.has_cells_in_each_step_ = false;
      words.erase(change, words.end());
      DataFile file = take_sets(words, 1);
      file.pattern = path_in(words);
      (key == "model" ? case_.model_ : case_.measured_) = file;
    } else if (section_ == "VARIABLE" && !key.starts_with("constant")) {
      read_variable(key, words);
    } else if (section_ == "TIME") {
      read_time_entry(key, words, values);
    } else if (section_ == "FILE") {
      read_file_entry(key, values);
    }
  }

  /// Takes the numbers of the time set and the file set, where `needed` words still follow them.
  DataFile take_sets(Words& words, std::size_t needed) const {
    if (words.size() < needed) cursor_.fail("the entry ends early");
    DataFile file;
    for (int set = 0; set < 2 && words.size() > needed; ++set) {
      const auto number = parse_number<Id>(words[0]);
      if (!number) break;
      (set == 0 ? file.time_set : file.file_set.emplace()) = *number;
      words.erase(words.begin());
    }
    return file;
  }

  fs::path path_in(std::span<const std::string_view> words) const {
    if (words.empty()) cursor_.fail("the entry ends early");
    return cursor_.file().neighbour({words.front().begin(), words.back().end()});
  }

  void read_variable(const std::string& key, Words words) {
    const bool is_complex = key.starts_with("complex");
    Variable variable{.components = has(key, "asym")     ? 9
                                    : has(key, "tensor") ? 6
                                    : has(key, "vector") ? 3
                                                         : 1,
                      .file = take_sets(words, is_complex ? 4 : 2)};
    variable.name = words[0];
    if (!has(key, "measured"))
      variable.association = has(key, "element") ? Association::cell : Association::point;
    for (std::size_t part = 1; part <= (is_complex ? 2 : 1); ++part) {
      variable.file.pattern =
          path_in(std::span(words).subspan(part, is_complex ? 1 : words.size() - 1));
      case_.variables_.push_back(variable);
    }
  }

  void read_time_entry(const std::string& key, const Words& words, Cursor& values) {
    if (key == "time set") set_ = values.count("the number of a set");
    TimeSet& set = case_.time_sets_[set_];
    if (key == "number of steps") set.steps = values.count("the number of steps");
    if (key == "filename start number") set.first_number = values.count("a file's number");
    if (key == "filename increment")
      set.increment = static_cast<Id>(std::clamp(values.real("an increment"), -1e9, 1e9));
    if (!key.starts_with("time values") && !key.starts_with("filename numbers")) return;
    auto& list = key.starts_with("time") ? set.times : set.numbers;
    if (!key.ends_with("file")) return read_numbers(values, list, set.steps, "all the " + key);
    const fs::path path = path_in(words);
    in_file(path, [&] {
      const InputFile file(path);
      Cursor numbers(file, file.text());
      read_numbers(numbers, list, set.steps, "a number for each step");
    });
  }

  void read_file_entry(const std::string& key, Cursor& values) {
    if (key == "file set") set_ = values.count("the number of a set");
    auto& files = case_.file_sets_[set_];
    if (key == "filename index") files.push_back({values.count("a file's number")});
    if (key != "number of steps") return;
    if (files.empty()) files.emplace_back();
    files.back().steps = values.count("the number of steps");
  }

  Cursor cursor_;
  EnSightCase& case_;
  std::string_view section_;
  Id set_ = 1;
};

EnSightCase::EnSightCase(const InputFile& file) {
  Parser(file, *this).parse();
  if (!model_ && !measured_ && !lists_other_cases_) fail("the case names no geometry");
  for (const auto& [number, set] : time_sets_) {
    if (set.times.empty()) fail("time set {} has no time values", number);
  }
}

EnSightCase::Place EnSightCase::place_of(const DataFile& file, double time) const {
  const auto found = time_sets_.find(file.time_set);
  if (found == time_sets_.end()) return {file.pattern};
  const TimeSet& set = found->second;
  // VTK may have rounded the times.
  Id step = std::ranges::count_if(set.times, [&](double stored) {
    return static_cast<float>(stored) <= static_cast<float>(time);
  });
  step = std::max<Id>(step - 1, 0);
  if (!file.file_set) {
    if (step < std::ssize(set.numbers))
      return {numbered(file.pattern, static_cast<Id>(set.numbers[step]))};
    return {set.first_number ? numbered(file.pattern, *set.first_number + step * set.increment)
                             : file.pattern};
  }
  if (const auto files = file_sets_.find(*file.file_set); files != file_sets_.end()) {
    for (const auto& [number, steps] : files->second) {
      if (step < steps) return {number ? numbered(file.pattern, *number) : file.pattern, step};
      step -= steps;
    }
  }
  fail("file set {} is missing, or has too few steps", *file.file_set);
}

void EnSightCase::check(double time, const Wanted& wanted, const NoteSink& note,
                        void (*announce)(const fs::path&)) const {
  EnSightForm form{is_gold_};
  const auto in = [&](const DataFile& data, bool is_geometry, const auto& work) {
    const Place place = place_of(data, time);
    announce(place.path);
    return in_file(place.path.filename(), [&] {
      return InputFile(place.path).read([&](const InputFile& file) {
        return work(EnSightInput(file, place.step, form, is_geometry));
      });
    });
  };
  EnSightSizes sizes;
  if (model_)
    sizes =
        in(*model_, true, [&](const EnSightInput& input) { return check_geometry(input, note); });
  const Id particles = measured_ ? in(*measured_, true, check_measured_geometry) : 0;
  for (const Variable& variable : variables_) {
    if (!wanted(variable.association.value_or(Association::point), variable.name)) continue;
    if (variable.association == Association::cell && !has_cells_in_each_step_) continue;
    const std::vector<Id> lacking = in(variable.file, false, [&](const EnSightInput& input) {
      if (variable.association)
        return check_variable(input, sizes, *variable.association, variable.components);
      check_measured_variable(input, particles, variable.components);
      return std::vector<Id>();
    });
    if (lacking.empty()) continue;
    remark(note,
           fmt::format("'{}' has no values for part {}", variable.name, fmt::join(lacking, ", ")));
  }
}

}  // namespace sluice::io
