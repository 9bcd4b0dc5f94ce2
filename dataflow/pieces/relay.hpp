#pragma once

#include <sluice/dataflow/node_runner.hpp>
#include <sluice/dataflow/pieces/memory_budget.hpp>
#include <sluice/dataflow/pieces/packing.hpp>
#include <sluice/dataflow/pieces/piece_sink.hpp>
#include <sluice/dataflow/pieces/team.hpp>

namespace sluice::detail {

/// Where ranks take the steps of a series in turns, this brings what each has made to the leader's
/// sinks and caller, in the order of the steps.
class Relay {
 public:
  Relay(const Plan& plan, NodeRunner& runner, const MemoryBudget& budget, Team& team);

  /// A sink that stands in for this one on any rank. The relay outlives it.
  std::unique_ptr<Sink> stand_in_for(NodeId id, std::unique_ptr<Sink> sink);
  void begin_step(std::size_t step) { step_ = step; }
  /// Stands in for NodeRunner::deliver.
  void deliver(NodeId id, const Data& data, std::optional<double> time);
  /// Every rank calls this once each has had a step, or has none left.
  void end_round();

 private:
  class StandIn;

  /// Data, or else the receipts for data that its rank has written.
  struct Delivery {
    NodeId id = 0;
    PiecePlace place;
    std::optional<Data> data;
    std::vector<Block> receipts;

    void list_members(Packer& packer) { packer(id, place, data, receipts); }
  };

  void post(const Delivery& delivery);
  void hand_on(Delivery delivery);

  const Plan& plan_;
  NodeRunner& runner_;
  const MemoryBudget& budget_;
  Team& team_;
  std::vector<Sink*> sinks_;
  std::size_t step_ = 0;
  std::mutex mutex_;
  std::vector<Bytes> waiting_;
};

}  // namespace sluice::detail
