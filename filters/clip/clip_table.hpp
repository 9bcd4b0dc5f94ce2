#pragma once

#include <sluice/filters/clip/clip_cases.hpp>
#include <sluice/filters/common/cell_types.hpp>
#include <sluice/filters/common/subdivision_table.hpp>

namespace sluice {

/// Numbers the states that cells of some types can be in. A cell's code is its type's first, plus a
/// digit to base 3 per corner: 0 for low, 1 for high and 2 for tied. Code 0 gives no piece.
class StateCodes {
 public:
  /// Types of more than `most_dimensions` get no codes.
  StateCodes(const CellTypeSet& types, int most_dimensions);

  /// 0 for a type that has none.
  SLUICE_FUNCTION int first(CellType type, bool is_mirrored) const {
    if (type > CellType::pyramid) return 0;
    return first_[is_mirrored ? mirrored_voxel : static_cast<int>(type)];
  }

  int count() const { return count_; }
  ClipState state_of(int code, KeptSide kept) const;

 private:
  /// Other cells' pieces are turned as their cell is, but a voxel has no way round for VTK.
  static constexpr int mirrored_voxel = static_cast<int>(CellType::pyramid) + 1;

  std::array<int, mirrored_voxel + 1> first_{};
  int count_ = 1;
};

/// The cases that occur in a mesh, in flat arrays for worklets. All would be too many.
struct ClipTable {
  struct View {
    const int* case_of_code;
    /// Case c has the crossings from first_crossing[c] to first_crossing[c + 1].
    const int* first_crossing;
    const CrossedEdge* crossings;
    SubdivisionTable::View pieces;
  };

  Array<int> case_of_code;
  Array<int> first_crossing;
  Array<CrossedEdge> crossings;
  SubdivisionTable pieces;

  View read(const Device& device) const {
    return {case_of_code.read(device), first_crossing.read(device), crossings.read(device),
            pieces.read(device)};
  }
};

/// `occurs` is not 0 for the codes that do.
ClipTable clip_table(const StateCodes& codes, std::span<const int> occurs, KeptSide kept);

}  // namespace sluice
