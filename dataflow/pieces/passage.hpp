#pragma once

#include <sluice/dataflow/node_runner.hpp>
#include <sluice/dataflow/over_blocks.hpp>
#include <sluice/dataflow/pieces/harvest.hpp>
#include <sluice/dataflow/pieces/route.hpp>

namespace sluice::detail {

/// What a stop has learnt from all pieces, and has collected of them in the present pass.
struct StopState {
  /// With its options settled.
  PlannedNode planned;
  FieldNames wanted;
  /// By the first unit of the piece.
  std::map<Id, Findings> verdicts;
  Harvest harvest;
  PartStore parts;
};

/// What one piece leaves at one stop.
struct Yield {
  Harvest harvest;
  /// To be joined, or for a sink.
  std::optional<Part> part;
};

/// One piece's way along a route in one pass. It changes nothing, so it can be tried again.
class Passage {
 public:
  struct Setting {
    NodeRunner& runner;
    const Division& division;
    const Route& route;
    std::span<const Duty> duties;
    std::span<const StopState> states;
    Id first_unit;
    Id pieces_left;
  };

  explicit Passage(const Setting& setting);

  /// A yield per stop, of a piece with that many ghost layers.
  std::vector<Yield> follow(Piece piece, int ghost_layers) &&;

 private:
  /// A stop's output.
  struct Flow {
    Piece piece;
    int ghost_layers = 0;
    const Device* device = &cpu();
  };

  void visit(std::size_t index);
  void survey(std::size_t index, const Device& device);
  Flow map(std::size_t index, const Device& device) const;
  void tabulate(std::size_t index, const Device& device);
  void watch_for_empty_result(std::size_t index, const Device& device);
  Part part_of(const Flow& flow, bool is_to_be_joined) const;

  const Flow& input_of(std::size_t index) const { return flows_[at_.route.stops[index].from]; }
  /// The stop's input, with just the ghost layers that it needs.
  Block trimmed_input(std::size_t index) const;
  Data apply(std::size_t index, const Block& input, const Device& device) const;
  FilterCall call_for(std::size_t index, const Block& input, const Device& device) const;

  const Setting& at_;
  std::vector<Flow> flows_;
  std::vector<Yield> yields_;
  std::vector<NoteSink> notes_;
};

}  // namespace sluice::detail
