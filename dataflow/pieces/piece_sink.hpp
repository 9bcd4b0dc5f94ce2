#pragma once

#include <sluice/dataflow/pieces/division.hpp>

namespace sluice {

/// Where a piece belongs.
struct PiecePlace {
  Cut cut = Cut::none;
  /// Among the steps of the run.
  std::size_t step = 0;
  std::optional<double> time;
  /// No other piece of the step begins there.
  Id first_unit = 0;
};

/// The side of a Sink that takes pieces as they finish.
class PieceSink {
 public:
  virtual ~PieceSink() = default;

  /// Whether it takes such pieces. If not, they are joined first.
  virtual bool takes(Cut cut) const = 0;
  /// Whether each rank can put its own pieces. If not, they are sent to the first, in order.
  virtual bool is_shared() const = 0;

  /// Returns a receipt: what `end_step` has to know of the piece, without its values.
  virtual Block put(const Block& piece, const PiecePlace& place) = 0;
  /// On the first rank, in the order of the steps, with the receipts of all ranks in order.
  virtual void end_step(const std::vector<Block>& receipts, const PiecePlace& place) = 0;
  /// On every other rank, once the whole run has succeeded, before the first commits the sink.
  virtual void commit_pieces() = 0;
};

}  // namespace sluice
