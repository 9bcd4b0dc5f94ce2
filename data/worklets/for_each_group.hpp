#pragma once

#include <sluice/algorithms/select.hpp>
#include <sluice/algorithms/sort.hpp>
#include <sluice/data/worklets/id_span.hpp>

namespace sluice {

/// Items in groups of equivalent keys. The groups are in the order of their keys.
template <class Key>
struct KeyGroups {
  /// The key of each group's first item.
  Array<Key> keys;
  /// Where each group begins in `items`.
  Array<Id> first;
  /// Group after group, ascending within each.
  Array<Id> items;

  Id size() const { return keys.size(); }
};

}  // namespace sluice

namespace sluice::SLUICE_DEVICE {

/// Groups the positions of the keys. `less` is a strict weak order, so no key may be NaN.
template <Input Keys, class Less = std::less<>>
KeyGroups<ValueOf<Keys>> group_by_key(const Keys& keys, const Less& less = {}) {
  Array<ValueOf<Keys>> sorted = copy(keys);
  Array<Id> items = copy(counting(keys.size()));
  sort_by_key(sorted, items, less);
  const auto* key = read(sorted);
  const Array<Id> first = copy_if(counting(keys.size()), [=] SLUICE_WORKLET(Id i) {
    return i == 0 || less(key[i - 1], key[i]);
  });
  return {gather(sorted, first), first, items};
}

/// Calls `worklet(Id group, Key key, IdSpan items)` for each group. One thread has a whole group,
/// so for a few large groups reduce_by_key is quicker.
template <class Key, class Worklet>
void for_each_group(const Kernel& kernel, const KeyGroups<Key>& groups, const Worklet& worklet) {
  const Key* keys = read(groups.keys);
  const Id* first = read(groups.first);
  const Id* items = read(groups.items);
  const Id count = groups.size();
  const Id item_count = groups.items.size();
  if (count == 0) return;
  for_each({kernel.name, divide_rounding_up(kernel.grain, item_count / count)}, count,
           [=] SLUICE_WORKLET(Id group) {
             const Id end = group + 1 < count ? first[group + 1] : item_count;
             worklet(group, keys[group], IdSpan(items + first[group], end - first[group]));
           });
}

}  // namespace sluice::SLUICE_DEVICE
