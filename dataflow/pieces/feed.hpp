#pragma once

#include <sluice/dataflow/pieces/division.hpp>

#include <future>
#include <utility>

namespace sluice::detail {

/// The pieces that one rank works on, in order, each read while the one before is worked on.
class Feed {
 public:
  struct Settings {
    int rank = 0;
    int ranks = 1;
    /// How many pieces there are to be over all ranks, unless they would be too large.
    Id pieces = 1;
    /// What the run's arrays may take; no value if the pieces may be of any size.
    std::optional<std::size_t> room;
    int ghost_layers = 0;
    bool reads_ahead = true;
  };
  using Read = std::function<Piece(Span, bool is_ahead)>;

  Feed(const Division& division, const Settings& settings);

  const std::vector<Span>& spans() const { return spans_; }
  /// All of this rank's units.
  Span share() const;

  /// Returns a piece, and begins to read the next.
  Piece take(std::size_t index, const Read& read);
  /// Forgets what has been read ahead.
  void drop() { ahead_ = {}; }

  // After `drop`, these two find room, or return false.

  /// Halves this piece, and those after it that are as large.
  bool shrink(std::size_t index);
  bool stop_reading_ahead() { return std::exchange(reads_ahead_, false); }

 private:
  const Division& division_;
  std::vector<Span> spans_;
  bool reads_ahead_;
  std::future<Piece> ahead_;
};

}  // namespace sluice::detail
