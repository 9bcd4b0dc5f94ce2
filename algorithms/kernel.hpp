#pragma once

#include <sluice/algorithms/types.hpp>

namespace sluice {

/// The name under which a launch shows in logs and profilers, and how to share out its items.
struct Kernel {
  constexpr Kernel(const char* kernel_name, Id least_items = default_grain)
      : name(kernel_name), grain(least_items) {}

  static constexpr Id default_grain = 4096;

  const char* name;
  /// The fewest items that are worth a CPU thread. Lower it for worklets that do much.
  Id grain;
};

}  // namespace sluice
