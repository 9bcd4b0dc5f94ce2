#pragma once

// Items go first into a few hundred shelves of neighbouring buckets. Each shelf is then sorted by
// counting within a core's cache, so that nothing is read or written at random in a large array.

#include <algorithm>
#include <array>
#include <bit>
#include <utility>
#include <vector>

namespace sluice::SLUICE_DEVICE {
namespace detail {

inline constexpr int shelf_bits = 8;
inline constexpr Id shelf_count = Id{1} << shelf_bits;
using PerShelf = std::array<Id, shelf_count>;

/// Fills `items` and `shelved_keys` shelf after shelf, in order. Returns where each shelf ends.
template <class Item, class Index, class Worklet>
PerShelf shelve(std::span<const Index> keys, int shift, const Worklet& make, Item* items,
                Index* shelved_keys) {
  constexpr Id tile_size = 1 << 15;
  constexpr Id items_ahead = 128 / sizeof(Item);
  const Id tiles = std::ssize(keys) / tile_size + 1;
  const auto end_of = [&](Id tile) { return std::min((tile + 1) * tile_size, std::ssize(keys)); };
  std::vector<PerShelf> next(tiles);
  for_each({"count shelves", 1}, tiles, [&](Id tile) {
    PerShelf counts{};
    for (Id i = tile * tile_size, end = end_of(tile); i < end; ++i) ++counts[keys[i] >> shift];
    next[tile] = counts;
  });

  PerShelf ends;
  for (Id shelf = 0, total = 0; shelf < shelf_count; ++shelf) {
    for (PerShelf& of_tile : next) total += std::exchange(of_tile[shelf], total);
    ends[shelf] = total;
  }

  for_each({"shelve", 1}, tiles, [&, keys, shift, make, items, shelved_keys](Id tile) {
    PerShelf places = next[tile];
    for (Id i = tile * tile_size, end = end_of(tile); i < end; ++i) {
      const Index key = keys[i];
      const Id place = places[key >> shift]++;
      // The hardware's prefetcher cannot follow so many streams.
      __builtin_prefetch(items + place + items_ahead, 1);
      __builtin_prefetch(shelved_keys + place + 16, 1);
      items[place] = make(i);
      shelved_keys[place] = key;
    }
  });
  return ends;
}

}  // namespace detail

template <class Item, class Index, class Worklet>
Buckets<Item, Index> sort_into_buckets(const Array<Index>& keys, Id bucket_count,
                                       const Worklet& make) {
  const int key_bits = std::bit_width(static_cast<std::uint64_t>(bucket_count));
  const int shift = std::max(key_bits - detail::shelf_bits, 0);
  Buckets<Item, Index> buckets{Array<Item>(keys.size()), Array<Index>(bucket_count + 1)};
  Array<Index> shelved_keys(keys.size());
  Item* items = write(buckets.items);
  Index* firsts = write(buckets.firsts);
  const Index* key = write(shelved_keys);
  const detail::PerShelf ends =
      detail::shelve(keys.host(), shift, make, items, write(shelved_keys));

  const Id shelves = (bucket_count >> shift) + 1;
  for_each_chunk({"sort shelves", keys.size() < 8192 ? shelves : 1}, shelves, [&](Id from, Id to) {
    std::vector<Item> unsorted;
    for (Id shelf = from; shelf < to; ++shelf) {
      const Id begin = shelf > 0 ? ends[shelf - 1] : 0;
      const Id end = ends[shelf];
      const std::span places(firsts + (shelf << shift),
                             firsts + std::min((shelf + 1) << shift, bucket_count + 1));
      std::ranges::fill(places, 0);
      for (Id i = begin; i < end; ++i) ++firsts[key[i]];
      auto total = static_cast<Index>(begin);
      for (Index& place : places) place = total += place;
      // Filling each bucket from its end leaves its place at its beginning.
      unsorted.assign(items + begin, items + end);
      for (Id i = end - 1; i >= begin; --i) items[--firsts[key[i]]] = unsorted[i - begin];
    }
  });
  return buckets;
}

}  // namespace sluice::SLUICE_DEVICE
