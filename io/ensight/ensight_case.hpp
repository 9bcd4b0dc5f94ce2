#pragma once

#include <sluice/io/common/input_file.hpp>
#include <sluice/io/files.hpp>

#include <map>

namespace sluice::io {

/// What an EnSight case says of its files, so that they can be checked before VTK reads them.
class EnSightCase {
 public:
  /// Throws Error if the case's own file is damaged.
  explicit EnSightCase(const InputFile& file);

  /// Whether a variable will be read.
  using Wanted = std::function<bool(Association, std::string_view name)>;

  /// Throws Error unless the files of the geometry and the wanted variables are whole at that time.
  /// Each is passed to `announce` first.
  void check(double time, const Wanted& wanted, const NoteSink& note,
             void (*announce)(const std::filesystem::path&)) const;

 private:
  struct DataFile {
    std::filesystem::path pattern;
    Id time_set = 1;
    std::optional<Id> file_set;
  };
  struct Variable {
    std::string name;
    /// No value for measured particles.
    std::optional<Association> association;
    int components;
    DataFile file;
  };
  struct TimeSet {
    Id steps = 0;
    std::optional<Id> first_number;
    Id increment = 1;
    std::vector<double> numbers;
    std::vector<double> times;
  };
  struct FileInSet {
    std::optional<Id> number;
    Id steps = 0;
  };
  struct Place {
    std::filesystem::path path;
    /// Only in a file of several steps.
    std::optional<Id> step;
  };
  class Parser;

  Place place_of(const DataFile& file, double time) const;

  bool is_gold_ = true;
  bool lists_other_cases_ = false;
  bool has_cells_in_each_step_ = true;
  std::optional<DataFile> model_;
  std::optional<DataFile> measured_;
  std::vector<Variable> variables_;
  std::map<Id, TimeSet> time_sets_;
  std::map<Id, std::vector<FileInSet>> file_sets_;
};

}  // namespace sluice::io
