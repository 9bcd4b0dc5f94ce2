#pragma once

namespace sluice::SLUICE_DEVICE {

template <class Worklet>
BitField pack_bits(const Kernel& kernel, Id size, const Worklet& predicate,
                   const BitField& candidates) {
  BitField bits(words_for(size));
  Word* words = write(bits);
  const Word* wanted = read(candidates);
  for_each({kernel.name, words_for(kernel.grain)}, bits.size(), [=] SLUICE_WORKLET(Id index) {
    const Id first = index * word_bits;
    const Word asked = first_bits(size - first) & (wanted ? wanted[index] : ~Word{0});
    Word word = 0;
    if (asked == ~Word{0}) {
      for (int bit = 0; bit < word_bits; ++bit) word |= Word{predicate(first + bit)} << bit;
    } else {
      for (const auto entry : SetBits(asked, 0)) {
        word |= Word{predicate(first + entry.bit)} << entry.bit;
      }
    }
    words[index] = word;
  });
  return bits;
}

}  // namespace sluice::SLUICE_DEVICE
