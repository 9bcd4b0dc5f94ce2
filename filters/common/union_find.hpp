#pragma once

#include <sluice/algorithms/atomics.hpp>

namespace sluice::SLUICE_DEVICE {

/// Disjoint sets that many worklets join at once, without locks (Jaiganesh and Burtscher, 2018).
/// An item's parent is never higher than itself, so a set's root is its lowest item, in whatever
/// order it was joined. Roots are final once the kernel that joins has ended.
template <class Index>
class Forest {
 public:
  /// `counting<Index>(size)` copied into an array makes each item a set of its own.
  explicit Forest(Array<Index>& parents) : parents_(write(parents)) {}

  SLUICE_FUNCTION Index root_of(Id item) const {
    auto own = static_cast<Index>(item);
    for (Index parent = atomic_load(parents_[own]); parent != own;) {
      // Shortens the path. A race is harmless: whichever store wins is an ancestor.
      const Index above = atomic_load(parents_[parent]);
      if (above == parent) return parent;
      atomic_store(parents_[own], above);
      own = parent;
      parent = above;
    }
    return own;
  }

  /// Returns an item of the joined set that was its root a moment ago.
  SLUICE_FUNCTION Index join(Id first, Id second) const {
    if (atomic_load(parents_[second]) == first) return static_cast<Index>(first);
    Index a = root_of(first);
    Index b = root_of(second);
    while (a != b) {
      const Index high = a < b ? b : a;
      b = a < b ? a : b;
      const Index seen = atomic_compare_and_swap(parents_[high], high, b);
      a = seen == high ? b : root_of(seen);
    }
    return a;
  }

 private:
  Index* parents_;
};

}  // namespace sluice::SLUICE_DEVICE
