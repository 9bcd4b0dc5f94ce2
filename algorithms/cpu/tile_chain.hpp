#pragma once

#include <sluice/algorithms/function_ref.hpp>
#include <sluice/algorithms/kernel.hpp>

namespace sluice {

/// A tile's right to run one short step after those of all earlier tiles, and before the later.
class TileTurn {
 public:
  /// Waits for the turn, runs the step and passes the turn on. Every tile calls it exactly once.
  virtual void take(FunctionRef<void()> step) = 0;

 protected:
  ~TileTurn() = default;
};

/// Small enough for a tile to stay in the second-level cache.
inline constexpr Id chained_tile_size = 16384;

/// Calls `body(begin, end, turn)` on the host's threads for the tiles that cover [0, size). They
/// are the same for any number of threads.
void for_each_tile_in_chain(const Kernel& kernel, Id size,
                            FunctionRef<void(Id, Id, TileTurn&)> body);

}  // namespace sluice
