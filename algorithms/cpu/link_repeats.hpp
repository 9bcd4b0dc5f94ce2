#pragma once

#include <algorithm>

namespace sluice::SLUICE_DEVICE {

/// Each chunk remembers the last key seen per hash, in a table that stays in the core's cache.
template <class Index, class Key>
BitField link_repeats(const Key& key, Array<Index>& links) {
  using Parts = decltype(key(0));
  struct Entry {
    Parts parts;
    Index item;
  };
  constexpr int most_slot_bits = 17;
  const Id size = links.size();
  BitField unlinked(words_for(size));
  Word* words = write(unlinked);
  Index* out = write(links);
  // Repeats across chunks are missed, so a large array gets long ones.
  const Id grain = std::clamp<Id>(unlinked.size() / 256, 512, 4096);
  for_each_chunk({"link repeats", grain}, unlinked.size(), [=](Id begin, Id end) {
    const Key local_key = key;
    const int slot_bits = std::min<int>(most_slot_bits, 2 + std::bit_width(Word(end - begin)));
    const Id start = begin * word_bits;
    Array<Entry> table(Id{1} << slot_bits);
    const std::span<Entry> recent = table.host_for_writing();
    std::ranges::fill(recent, Entry{local_key(start), static_cast<Index>(start)});
    std::array<Parts, word_bits> keys;
    std::array<Entry*, word_bits> entries;
    for (Id index = begin; index < end; ++index) {
      const Id first = index * word_bits;
      const auto count = static_cast<int>(std::min<Id>(word_bits, size - first));
      for (int bit = 0; bit < count; ++bit) {
        keys[bit] = local_key(first + bit);
        entries[bit] = &recent[rough_hash_of(keys[bit]) >> (64 - slot_bits)];
        __builtin_prefetch(entries[bit]);
      }
      Word word = 0;
      for (int bit = 0; bit < count; ++bit) {
        const auto item = static_cast<Index>(first + bit);
        Entry& entry = *entries[bit];
        const Index is_repeat = same_key(entry.parts, keys[bit]);
        const Index link = item + (-is_repeat & (entry.item - item));
        entry = {keys[bit], link};
        out[item] = link;
        word |= Word{link == item} << bit;
      }
      words[index] = word;
    }
  });
  return unlinked;
}

}  // namespace sluice::SLUICE_DEVICE
