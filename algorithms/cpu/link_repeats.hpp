#pragma once

#include <vector>

namespace sluice::on_cpu {

/// Each chunk remembers the last item seen per hash, in a table that stays in the core's cache.
template <class Index, class Key>
BitField link_repeats(const Key& key, Array<Index>& links) {
  constexpr Id most_slots = Id{1} << 16;
  const Id size = links.size();
  BitField unlinked(words_for(size));
  Word* words = write(unlinked);
  Index* out = write(links);
  for_each_chunk({"link repeats", 512}, unlinked.size(), [=](Id begin, Id end) {
    const Key local_key = key;
    const Id slots = std::min(most_slots, (end - begin) * word_bits);
    std::vector<Index> recent(slots, static_cast<Index>(begin * word_bits));
    std::array<Index*, word_bits> places;
    for (Id index = begin; index < end; ++index) {
      const Id first = index * word_bits;
      const auto count = static_cast<int>(std::min<Id>(word_bits, size - first));
      // With the addresses known early, the processor does not guess wrongly which ones coincide.
      for (int bit = 0; bit < count; ++bit) {
        places[bit] = &recent[home_slot(hash_of(local_key(first + bit)), slots)];
      }
      Word word = 0;
      for (int bit = 0; bit < count; ++bit) {
        const auto item = static_cast<Index>(first + bit);
        const Index seen = *places[bit];
        const Index is_repeat = same_key(local_key(seen), local_key(item));
        const Index link = item + (-is_repeat & (seen - item));
        *places[bit] = link;
        out[item] = link;
        word |= Word{link == item} << bit;
      }
      words[index] = word;
    }
  });
  return unlinked;
}

}  // namespace sluice::on_cpu
