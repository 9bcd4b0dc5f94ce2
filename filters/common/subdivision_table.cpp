#include <sluice/filters/common/subdivision_table.hpp>

namespace sluice {
namespace {

std::vector<Subdivision> subdivide_each(std::span<const CellLayout> layouts) {
  std::vector<Subdivision> subdivisions;
  std::ranges::transform(layouts, std::back_inserter(subdivisions), subdivide);
  return subdivisions;
}

}  // namespace

SubdivisionTable::SubdivisionTable(std::span<const CellLayout> layouts)
    : SubdivisionTable(subdivide_each(layouts)) {
  has_polygons_ = std::ranges::any_of(layouts, [](const CellLayout& layout) {
    return layout.type == CellType::polygon || layout.type == CellType::quadratic_polygon;
  });
}

SubdivisionTable::SubdivisionTable(std::span<const Subdivision> subdivisions) {
  std::vector<Entry> entries;
  std::vector<Piece> pieces;
  std::vector<int> nodes;
  std::vector<AddedNode> added;
  for (const Subdivision& subdivision : subdivisions) {
    Entry entry{.first_piece = std::ssize(pieces),
                .first_node = std::ssize(nodes),
                .first_added = static_cast<int>(added.size()),
                .piece_count = static_cast<int>(subdivision.pieces.size()),
                .added_count = static_cast<int>(subdivision.added.size())};
    for (const Subdivision::Piece& piece : subdivision.pieces) {
      pieces.push_back({piece.type, entry.node_count});
      nodes.insert(nodes.end(), piece.nodes.begin(), piece.nodes.end());
      entry.node_count += static_cast<int>(piece.nodes.size());
    }
    for (const auto& [weights, corners] : subdivision.added) {
      AddedNode& packed = added.emplace_back(AddedNode{.corners = corners});
      int terms = 0;
      for (int node = 0; node < std::ssize(weights); ++node) {
        if (weights[node] == 0) continue;
        packed.weights.at(terms) = weights[node];
        packed.nodes.at(terms++) = node;
      }
      widest_stencil_ = std::max(widest_stencil_, terms);
    }
    entries.push_back(entry);
  }
  entries_ = Array<Entry>::copy_of(entries);
  pieces_ = Array<Piece>::copy_of(pieces);
  nodes_ = Array<int>::copy_of(nodes);
  added_ = Array<AddedNode>::copy_of(added);
}

}  // namespace sluice
