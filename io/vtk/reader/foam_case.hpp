#pragma once

#include <sluice/data/field_choice.hpp>

#include <filesystem>
#include <set>
#include <vector>

namespace sluice::io {

/// The folders of an OpenFOAM case, and checks for the damage that VTK's reader passes over.
class FoamCase {
 public:
  /// From a .foam file, or system/controlDict. Throws Error if a processor's folder is missing.
  explicit FoamCase(const std::filesystem::path& file);

  /// Whether the processors' folders have a mesh or a time that the case itself lacks.
  bool is_decomposed() const { return is_decomposed_; }

  /// Throws Error for a field of that time that is damaged, cut short, or not in every processor.
  /// Returns the fields of cells, by their paths within the time's folder.
  std::set<std::filesystem::path> check_fields(double time, const FieldNames& wanted) const;

 private:
  std::filesystem::path folder_;
  /// The processors' folders, or the case's own.
  std::vector<std::filesystem::path> roots_;
  bool is_decomposed_ = false;
};

}  // namespace sluice::io
