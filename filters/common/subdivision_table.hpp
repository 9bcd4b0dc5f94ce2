#pragma once

#include <sluice/algorithms/array.hpp>
#include <sluice/filters/common/subdivision.hpp>

namespace sluice {

/// The subdivisions of some layouts, in flat arrays for worklets.
class SubdivisionTable {
 public:
  struct Entry {
    Id first_piece;
    Id first_node;
    int first_added;
    int piece_count;
    /// Of all its pieces together.
    int node_count;
    int added_count;
  };

  struct Piece {
    CellType type;
    /// Where its nodes begin among those of its entry.
    int offset;
  };

  /// As Subdivision::AddedNode, with the weights that are not 0 first.
  struct AddedNode {
    static constexpr int most_terms = 20;

    std::array<double, most_terms> weights;
    std::array<int, most_terms> nodes;
    std::array<int, 4> corners;
  };

  struct View {
    const Entry* entries;
    const Piece* pieces;
    const int* nodes;
    const AddedNode* added;
  };

  explicit SubdivisionTable(std::span<const CellLayout> layouts);
  explicit SubdivisionTable(std::span<const Subdivision> subdivisions);

  /// The most terms that an added node has; 0 if there is none.
  int widest_stencil() const { return widest_stencil_; }
  bool has_polygons() const { return has_polygons_; }

  View read(const Device& device) const {
    return {entries_.read(device), pieces_.read(device), nodes_.read(device), added_.read(device)};
  }

 private:
  Array<Entry> entries_;
  Array<Piece> pieces_;
  Array<int> nodes_;
  Array<AddedNode> added_;
  int widest_stencil_ = 0;
  bool has_polygons_ = false;
};

}  // namespace sluice
