#include <sluice/dataflow/pieces/relay.hpp>
#include <sluice/dataflow/pieces/stream.hpp>

namespace sluice::detail {

class Relay::StandIn final : public Sink, private PieceSink {
 public:
  StandIn(Relay& relay, NodeId id, std::unique_ptr<Sink> sink)
      : relay_(relay), id_(id), sink_(std::move(sink)), pieces_(sink_->in_pieces()) {}

  void take(const Data& data, std::optional<double> time) override {
    const PiecePlace place{.step = relay_.step_, .time = time};
    if (!takes(Cut::none)) return relay_.post({id_, place, data});
    end_step({put(std::get<Block>(data), place)}, place);
  }

  PieceSink* in_pieces() override { return pieces_ != nullptr ? this : nullptr; }
  void commit() override { sink_->commit(); }

 private:
  bool takes(Cut cut) const override { return is_shared() && pieces_->takes(cut); }
  bool is_shared() const override { return pieces_ != nullptr && pieces_->is_shared(); }
  Block put(const Block& piece, const PiecePlace& place) override {
    return pieces_->put(piece, place);
  }
  void end_step(const std::vector<Block>& receipts, const PiecePlace& place) override {
    relay_.post({id_, place, std::nullopt, receipts});
  }
  void commit_pieces() override { pieces_->commit_pieces(); }

  Relay& relay_;
  NodeId id_;
  std::unique_ptr<Sink> sink_;
  PieceSink* pieces_;
};

Relay::Relay(const Plan& plan, NodeRunner& runner, const MemoryBudget& budget, Team& team)
    : plan_(plan), runner_(runner), budget_(budget), team_(team), sinks_(plan.size()) {}

std::unique_ptr<Sink> Relay::stand_in_for(NodeId id, std::unique_ptr<Sink> sink) {
  sinks_[id] = sink.get();
  return std::make_unique<StandIn>(*this, id, std::move(sink));
}

void Relay::deliver(NodeId id, const Data& data, std::optional<double> time) {
  post({id, {.step = step_, .time = time}, data});
}

void Relay::post(const Delivery& delivery) {
  Bytes message = pack(delivery);
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(std::move(message));
}

void Relay::end_round() {
  const SpillScope spill = budget_.spill(spill_folder(plan_, plan_.size() - 1));
  team_.collect(std::exchange(waiting_, {}),
                [&](const Bytes& message) { hand_on(unpacked<Delivery>(message)); });
}

void Relay::hand_on(Delivery delivery) {
  auto& [id, place, data, receipts] = delivery;
  Sink* sink = sinks_[id];
  if (sink == nullptr) {
    return runner_.deliver(id, {std::make_shared<const Data>(std::move(*data))}, place.time);
  }
  runner_.attend(id, [&] {
    data ? sink->take(*data, place.time) : sink->in_pieces()->end_step(receipts, place);
  });
}

}  // namespace sluice::detail
