#pragma once

#include <sluice/algorithms/device_function.hpp>
#include <sluice/filters/connectivity/connectivity.hpp>

namespace sluice {

inline constexpr DeviceFunction<std::vector<Dataset>(std::vector<Dataset>,
                                                     const ConnectivityOptions&)>
    connectivity_on{"connectivity"};

struct RegionRanking {
  /// Each region's final number, as int32 where that holds them all.
  AnyArray numbers;
  /// The regions with lower numbers than this are kept.
  Id kept;
};

/// From the regions' counts of cells, in the order of their first cells.
inline constexpr DeviceFunction<RegionRanking(const Array<Id>&, const ConnectivityOptions&)>
    rank_regions_on{"rank regions"};

}  // namespace sluice
