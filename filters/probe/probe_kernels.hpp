#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/probe.hpp>

namespace sluice {

/// A field of the blocks, and the array that its samples go to.
struct ProbeColumn {
  Association association;
  std::string source;
  /// Strings are those of block after block, following an empty one for the samples outside.
  Field field;
};

struct ProbeRequest {
  std::vector<Dataset> blocks;
  /// The samples are their points, one's after another's.
  std::vector<Geometry> places;
  std::vector<ProbeColumn> columns;
  std::optional<double> tolerance;
  bool wants_coordinates = false;
};

struct Probed {
  Array<std::uint8_t> valid;
  std::array<AnyArray, 3> coordinates;
};

/// Fills the arrays of the columns.
inline constexpr DeviceFunction<Probed(const ProbeRequest&)> probe_on{"probe"};

}  // namespace sluice
