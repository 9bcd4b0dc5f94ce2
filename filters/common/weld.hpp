#pragma once

#include <sluice/algorithms/atomics.hpp>
#include <sluice/algorithms/fill.hpp>
#include <sluice/algorithms/for_each_look_up.hpp>
#include <sluice/algorithms/link_repeats.hpp>
#include <sluice/algorithms/pack_bits.hpp>
#include <sluice/algorithms/rank_bits.hpp>

namespace sluice::SLUICE_DEVICE {

/// What weld calls a group of items with equal keys.
enum class GroupName : std::uint8_t {
  /// The lowest id in it.
  lowest_id,
  /// The rank of that id among the groups' lowest: its new id once the others are dropped.
  rank
};

template <class Index>
struct Welded {
  /// The group of each item.
  Array<Index> groups;
  /// The items that are the lowest of their group.
  RankedBits lowest;
};

namespace detail {

/// An open-addressed table that keeps the lowest item per key. The bits of a slot that an id does
/// not need hold part of the hash, so that most other keys are passed without being fetched.
template <class Index, class Key>
struct WeldTable {
  using Slot = std::make_unsigned_t<Index>;
  static constexpr Slot vacant = ~Slot{0};

  struct Place {
    Slot* address;
    Slot entry;
  };

  Key key;
  Slot* slots;
  Id size;
  Slot id_mask;

  SLUICE_FUNCTION Place locate(Id item) const {
    const std::uint64_t hash = hash_of(key(item));
    return {slots + home_slot(hash, size),
            (static_cast<Slot>(hash) & ~id_mask) | static_cast<Slot>(item)};
  }

  /// The key that an insertion will probably be compared with.
  const void* next_address(Place place) const {
    if constexpr (requires { key.address(0); }) {
      const Slot seen = atomic_load(*place.address);
      return key.address(seen & id_mask & -Slot{(seen ^ place.entry) <= id_mask});
    }
    return slots;
  }

  /// Returns the item that stood for the same key before, or -1. The lower of the two stays.
  SLUICE_FUNCTION Id insert(Id item, Place place) const {
    for (Slot* slot = place.address;; slot = slot + 1 == slots + size ? slots : slot + 1) {
      // Looking first spares a CPU the lock, but costs a GPU a second trip to memory.
      Slot seen = is_gpu ? vacant : atomic_load(*slot);
      if (seen == vacant) seen = atomic_compare_and_swap(*slot, vacant, place.entry);
      if (seen == vacant) return -1;
      if ((seen ^ place.entry) <= id_mask && same_key(key(seen & id_mask), key(item))) {
        return (seen < place.entry ? seen : atomic_min(*slot, place.entry)) & id_mask;
      }
    }
  }
};

/// Links every candidate but the lowest per key to a lower one with that key. An item loses just
/// once, on arrival or by being displaced, so no two threads write the same link.
template <class Index, class Key>
void link_equal_keys(const Key& key, const RankedBits& candidates, Array<Index>& links) {
  using Table = WeldTable<Index, Key>;
  using Slot = typename Table::Slot;
  Array<Slot> slots = filled(2 * candidates.count(), Table::vacant);
  const int id_bits = std::bit_width(static_cast<std::uint64_t>(links.size()));
  const Table table{key, write(slots), slots.size(), static_cast<Slot>(bits_below(id_bits))};
  Index* out = write(links);
  for_each_look_up("weld", candidates, table,
                   [=] SLUICE_WORKLET(Id item, typename Table::Place place) {
                     const Id rival = table.insert(item, place);
                     if (rival >= 0)
                       out[std::max(item, rival)] = static_cast<Index>(std::min(item, rival));
                   });
}

}  // namespace detail

/// Turns links into groups, in place. A candidate is linked to itself or to a lower candidate, and
/// any other item to a candidate.
template <class Index>
Welded<Index> name_groups(const RankedBits& candidates, Array<Index> links, GroupName name) {
  Index* link = write(links);
  const RankedBits lowest = rank_bits(pack_bits(
      "find lowest", links.size(), [=] SLUICE_WORKLET(Id item) { return link[item] == item; },
      candidates.words));

  // A name is stored as its complement, so that a thread that follows links knows it for one.
  const RankedBits::View ends = read(lowest);
  for_each_set_bit("name candidates", candidates, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    for (const auto entry : bits) {
      Index& own = link[word * word_bits + entry.bit];
      Index next = own;
      while (next >= 0 && !ends.test(next)) next = atomic_load(link[next]);
      if (next >= 0) next = static_cast<Index>(~(name == GroupName::rank ? ends.rank(next) : next));
      atomic_store(own, next);
    }
  });

  // A candidate's name may be read before or after it is put right.
  for_each({"name groups", 4 * Kernel::default_grain}, links.size(), [=] SLUICE_WORKLET(Id item) {
    const Id own = link[item];
    const Index named = atomic_load(link[own + (own >> 63 & (item - own))]);
    atomic_store(link[item], named < 0 ? ~named : named);
  });
  return {std::move(links), lowest};
}

/// Groups the items in [0, count) that have equal keys, the same on every device and thread count.
/// The worklet `key(i)` gives a std::array of integers, and is called several times per item.
/// If it has a member `address(i)`, a CPU fetches that memory ahead of the call.
/// Index is int32 or int64, and at least as wide as index_type_for(count).
template <class Index, class Key>
Welded<Index> weld(Id count, const Key& key, GroupName name = GroupName::lowest_id) {
  Array<Index> links(count);
  // In a mesh most repeats lie close together, and need not go through the large table.
  const RankedBits candidates = rank_bits(link_repeats(key, links));
  detail::link_equal_keys(key, candidates, links);
  return name_groups(candidates, std::move(links), name);
}

}  // namespace sluice::SLUICE_DEVICE
