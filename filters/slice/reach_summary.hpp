#pragma once

// The reach of all blocks or pieces together, for the declarations of slice and clip.

#include <sluice/dataflow/node_type.hpp>
#include <sluice/filters/slice/plane.hpp>

namespace sluice {

inline Summary as_summary(const Reach& reach) {
  Summary summary;
  for (int i = 0; i < 4; ++i) summary.push_back({reach.min[i], reach.max[i]});
  return summary;
}

inline Reach as_reach(const Summary& summary) {
  Reach reach;
  for (std::size_t i = 0; i < summary.size(); ++i) {
    reach.min.at(i) = static_cast<double>(summary[i].min);
    reach.max.at(i) = static_cast<double>(summary[i].max);
  }
  return reach;
}

/// For Declare::explains_empty.
template <class Options>
std::string describe_bounds(Datasets blocks, const Options&, const Device& device) {
  Reach reach;
  for (const Dataset* block : blocks) reach = reach + reach_of(*block, {}, device);
  return describe(reach);
}

}  // namespace sluice
