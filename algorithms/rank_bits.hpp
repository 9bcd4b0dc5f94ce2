#pragma once

#include <sluice/algorithms/count_and_scan.hpp>
#include <sluice/algorithms/for_each_set_bit.hpp>

namespace sluice::SLUICE_DEVICE {

/// Makes a bit field and its ranks in one pass. `make_word(i)` is called exactly once per word.
template <class Worklet>
RankedBits make_ranked_bits(const Kernel& kernel, Id word_count, const Worklet& make_word) {
  BitField bits(word_count);
  Word* words = write(bits);
  return {bits, count_and_scan(kernel, word_count, [=] SLUICE_WORKLET(Id index) {
            const Word word = make_word(index);
            words[index] = word;
            return count_bits(word);
          })};
}

/// Counts the set bits, in all and before each word.
inline RankedBits rank_bits(const BitField& bits) {
  const Word* words = read(bits);
  return {bits, count_and_scan({"rank bits", 4 * Kernel::default_grain}, bits.size(),
                               [=] SLUICE_WORKLET(Id index) { return count_bits(words[index]); })};
}

/// That many bits, all set.
inline RankedBits all_bits(Id count) {
  return make_ranked_bits("set all bits", words_for(count), [=] SLUICE_WORKLET(Id index) {
    return first_bits(count - index * word_bits);
  });
}

/// The places of the set bits, ascending.
template <class Index = Id>
Array<Index> list_set_bits(const RankedBits& bits) {
  Array<Index> list(bits.count());
  Index* places = write(list);
  for_each_set_bit("list set bits", bits, [=] SLUICE_WORKLET(Id word, SetBits set_bits) {
    for (const auto [bit, rank] : set_bits)
      places[rank] = static_cast<Index>(word * word_bits + bit);
  });
  return list;
}

}  // namespace sluice::SLUICE_DEVICE
