#include <sluice/dataflow/pieces/packing.hpp>
#include <sluice/dataflow/pieces/team.hpp>

#include <utility>

namespace sluice {
namespace {

/// A rank's messages go with the gather if they are this short together.
constexpr Id most_gathered_bytes = Id{64} << 10;

}  // namespace

void Team::collect(std::vector<Bytes> mine, FunctionRef<void(const Bytes&)> take) {
  Id total = 0;
  for (const Bytes& message : mine) total += message.size();
  const bool are_short = !leads() && total <= most_gathered_bytes;
  std::vector<Bytes> sent_at_once;
  if (are_short) std::swap(sent_at_once, mine);
  const std::vector<Bytes> offers = gather(pack(sent_at_once, std::ssize(mine)));
  std::vector<std::vector<Bytes>> arrived(size());
  std::vector<Id> awaited(offers.size());
  for (std::size_t from = 0; from < offers.size(); ++from) {
    unpack(offers[from], arrived[from], awaited[from]);
  }
  unpack(broadcast(pack(awaited)), awaited);

  for (int from = 0; from < size(); ++from) {
    for (const Bytes& message : arrived[from]) take(message);
    for (Id index = 0; index < awaited[from]; ++index) {
      Bytes message = from == rank() ? std::exchange(mine[index], {}) : Bytes();
      if (from != 0) message = hand_over(from, message);
      if (leads()) take(message);
    }
  }
}

Team& alone() {
  static Team team;
  return team;
}

}  // namespace sluice
