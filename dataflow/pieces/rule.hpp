#pragma once

#include <sluice/dataflow/pieces/division.hpp>

#include <any>

namespace sluice {

/// What one piece tells the others, or is told in return.
using Findings = std::vector<AnyArray>;

/// One piece's turn at a node.
struct PieceCall {
  /// With the ghost layers that the node and those after it need, and no more.
  const Block& input;
  /// Null if the pieces do not touch.
  const Halo* halo;
  /// The node's own struct, settled.
  const std::any& options;
  const Device& device;
};

/// How a node works on pieces. It follows from the declaration, and `Declare::in_pieces` amends it.
struct PieceRule {
  bool needs_whole_dataset = false;
  int ghost_layers = 0;
  bool keeps_cells = false;
  /// `apply` leaves no ghosts, and its results are put together before anything else sees them.
  bool ends_pieces = false;

  /// For a node without inputs: its output, piece by piece.
  std::function<std::shared_ptr<Division>()> divide;

  /// What the filter sees of a piece that touches others, where that is not the piece with its
  /// ghost layers. Nothing is trimmed from the result.
  std::function<Dataset(const PieceCall&)> select;

  /// For a result that depends on all pieces: a pass of `survey` comes first, from whose findings
  /// `conclude` makes a verdict for each piece, and `apply` stands in for the filter. Without a
  /// survey its verdict is empty.
  std::function<Findings(const PieceCall&)> survey;
  std::function<std::vector<Findings>(const std::vector<Findings>&)> conclude;
  std::function<Block(const PieceCall&, const Findings& verdict)> apply;

  /// Makes one table of those of two pieces.
  std::function<Table(const Table&, const Table&)> combine;
};

}  // namespace sluice
