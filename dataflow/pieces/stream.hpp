#pragma once

#include <sluice/dataflow/pieces/feed.hpp>
#include <sluice/dataflow/pieces/memory_budget.hpp>
#include <sluice/dataflow/pieces/passage.hpp>
#include <sluice/dataflow/pieces/team.hpp>

namespace sluice::detail {

/// The folder for what does not fit in memory on its way out of this node: that of an output file
/// that it goes to, since a temporary folder is often in memory itself.
std::filesystem::path spill_folder(const Plan& plan, NodeId id);

/// One step of one source going through a route piece by piece, on every rank of a team.
class Stream {
 public:
  struct Setting {
    const Plan& plan;
    const RunOptions& options;
    NodeRunner& runner;
    RunState& state;
    const MemoryBudget& budget;
    Team& team;
    /// An entry per node.
    std::span<const FieldNames> requests;
    std::span<const std::unique_ptr<Sink>> sinks;
    std::size_t step;
    std::optional<double> time;
    /// Whether the pieces have to be small enough for the budget.
    bool is_short_of_memory;
  };

  Stream(const Setting& setting, Division& division, const Route& route);

  /// Feeds the route's sinks. On the leader it returns an entry per stop, which has data for the
  /// tables and for what was joined. No value if the source is empty, and nothing was done.
  std::optional<std::vector<Result>> run();

 private:
  std::optional<std::vector<Result>> run_passes();
  Piece read(Span span, int ghost_layers, const FieldNames& fields, bool is_ahead) const;
  void go_through_pieces(std::size_t pass);
  std::vector<Yield> try_piece(std::size_t pass, std::size_t index);
  /// Such a pass, as for the centre of a slice, needs no field read.
  bool surveys_geometry_alone(std::size_t pass) const;
  bool make_room(std::size_t index);
  void keep(std::size_t stop, Yield yield, Id first_unit);

  /// Returns whether any rank has had data.
  bool pool_harvests();
  void conclude_survey(std::size_t stop);
  void tell_what_was_noticed(std::size_t stop);
  void finish_sink(std::size_t stop);
  Result finish_join(std::size_t stop);
  NodeError too_large_for(NodeId consumer) const;

  PieceSink& sink_at(std::size_t stop) const;
  PiecePlace place_at(std::size_t stop, Id first_unit) const;

  const Setting& at_;
  Division& division_;
  const Route& route_;
  std::vector<StopState> states_;
  /// A rank that has a single piece reads it once for all passes.
  std::optional<Piece> only_piece_;
  /// Set once verdicts depend on where the pieces end.
  bool are_pieces_fixed_ = false;
  /// Last, since it reads in the background with what is above.
  Feed feed_;
};

}  // namespace sluice::detail
