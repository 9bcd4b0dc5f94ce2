#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/cpu/tile_chain.hpp>

#include <algorithm>
#include <atomic>
#include <thread>

namespace sluice {
namespace {

/// Tiles are begun in order, so the one whose turn it is always has a thread.
struct Chain {
  alignas(64) std::atomic<Id> next_to_begin = 0;
  alignas(64) std::atomic<Id> in_turn = 0;
  std::atomic<bool> has_failed = false;
};

/// Ends a tile whose turn will never come, because an earlier one threw.
struct Abandoned {};

class ChainedTurn final : public TileTurn {
 public:
  ChainedTurn(Chain& chain, Id tile) : chain_(chain), tile_(tile) {}

  void take(FunctionRef<void()> step) override {
    constexpr int spins_before_yielding = 2000;
    for (Id spins = 0; chain_.in_turn.load(std::memory_order_acquire) != tile_; ++spins) {
      if (chain_.has_failed) throw Abandoned();
      if (spins > spins_before_yielding) std::this_thread::yield();
    }
    step();
    chain_.in_turn.store(tile_ + 1, std::memory_order_release);
  }

 private:
  Chain& chain_;
  Id tile_;
};

}  // namespace

void for_each_tile_in_chain(const Kernel& kernel, Id size,
                            FunctionRef<void(Id, Id, TileTurn&)> body) {
  Chain chain;
  // A chunk says only how many tiles to run. Which ones is settled as each begins.
  for_each_chunk(
      {kernel.name, 1}, divide_rounding_up(size, chained_tile_size), [&](Id from, Id to) {
        try {
          for (Id left = to - from; left > 0; --left) {
            const Id tile = chain.next_to_begin++;
            ChainedTurn turn(chain, tile);
            body(tile * chained_tile_size, std::min(size, (tile + 1) * chained_tile_size), turn);
          }
        } catch (const Abandoned&) {
          return;
        } catch (...) {
          chain.has_failed = true;
          throw;
        }
      });
}

}  // namespace sluice
