#pragma once

#include <cstdint>

namespace sluice {

/// When a filter uses the index of value ranges that is kept with a field, and so visits only the
/// parts of a dataset that can matter. The output is the same either way.
enum class IndexUse : std::uint8_t {
  /// Builds it when the field is queried for the second time.
  automatic,
  on,
  off
};

}  // namespace sluice
