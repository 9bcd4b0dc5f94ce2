#pragma once

#include <sluice/algorithms/generic/merge_path.hpp>

namespace sluice::SLUICE_DEVICE {

template <class Key, class Value, class Less>
void detail::merge_pairs(const Keyed<Key, Value>& first, const Keyed<Key, Value>& second,
                         Keyed<Key, Value>& merged, const Less& less) {
  const TwoRuns<Columns<const Key, const Value>> runs{{read(first.keys), read(first.values)},
                                                      first.keys.size(),
                                                      {read(second.keys), read(second.values)},
                                                      second.keys.size()};
  const Columns<Key, Value> target{write(merged.keys), write(merged.values)};
  const Id size = merged.keys.size();
  for_each({"merge", 1}, divide_rounding_up(size, merged_per_worklet),
           [=] SLUICE_WORKLET(Id index) {
             const Id begin = index * merged_per_worklet;
             runs.merge(begin, std::min(begin + merged_per_worklet, size), target, less);
           });
}

}  // namespace sluice::SLUICE_DEVICE
