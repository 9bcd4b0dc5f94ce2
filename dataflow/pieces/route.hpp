#pragma once

#include <sluice/dataflow/pieces/piece_sink.hpp>
#include <sluice/dataflow/pieces/rule.hpp>
#include <sluice/dataflow/plan.hpp>

namespace sluice::detail {

PieceRule rule_of(const PlannedNode& planned);

/// A node that a source's pieces go through.
struct Stop {
  enum class Kind : std::uint8_t { source, map, table, sink };

  NodeId id;
  Kind kind;
  /// The position in the route of the stop that feeds it.
  std::size_t from = 0;
  PieceRule rule;
  /// What its output is in pieces of.
  Cut cut;
  /// Whether its cells are not the source's.
  bool is_derived = false;
  /// Whether it has to hear from all pieces, in the pass before its own.
  bool waits_for_survey = false;
  /// The first pass in which it can work.
  int pass = 0;
  /// Whether its pieces are put together, for the caller or for a node that takes none.
  bool is_joined = false;
  /// A node that computes with the joined result, for which that has to be in memory.
  std::optional<NodeId> joined_for;

  bool is_output() const { return is_joined || kind == Kind::table || kind == Kind::sink; }
};

/// What one stop does in one pass over the pieces.
struct Duty {
  bool surveys = false;
  bool works = false;
  bool yields = false;
  /// The ghost layers that its input and its output must have.
  int input_layers = 0;
  int output_layers = 0;
};

/// The nodes that can work on a source's pieces, each after its input, with the source first.
struct Route {
  /// Of the nodes that are due. `sinks` has an entry per node.
  Route(const Plan& plan, NodeId source, Cut cut, const std::vector<bool>& is_due,
        std::span<const std::unique_ptr<Sink>> sinks);

  std::vector<Stop> stops;
  /// A duty per stop, for each pass.
  std::vector<std::vector<Duty>> passes;

  /// The most ghost layers that any pass reads.
  int ghost_layers() const;
  /// A node that needs all the source's cells at once, if there is one.
  std::optional<NodeId> needs_whole_source() const;
};

}  // namespace sluice::detail
