#pragma once

namespace sluice::SLUICE_DEVICE {

template <class Worklet>
void for_each_set_bit(const Kernel& kernel, const RankedBits& bits, const Worklet& worklet) {
  if (bits.count() == 0) return;
  const RankedBits::View view = read(bits);
  const Id words = bits.words.size();
  const Id bits_per_word = divide_rounding_up(bits.count(), words);
  for_each({kernel.name, divide_rounding_up(kernel.grain, bits_per_word)}, words,
           [=] SLUICE_WORKLET(Id index) {
             const Word word = view.words[index];
             if (word != 0) worklet(index, SetBits(word, view.before_word[index]));
           });
}

}  // namespace sluice::SLUICE_DEVICE
