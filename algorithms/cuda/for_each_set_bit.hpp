#pragma once

#include <sluice/algorithms/cuda/warp.hpp>

namespace sluice::on_cuda {

template <class Worklet>
__global__ void __launch_bounds__(block_threads)
    set_bits_kernel(Id words, const RankedBits::View bits,
                    const __grid_constant__ Worklet worklet) {
  const Id index = thread_index();
  const Id first_word = index - lane_index();
  if (first_word >= words) return;
  const Id first_rank = bits.before_word[first_word];
  deal_set_bits(index < words ? bits.words[index] : 0, [&](int holder, Word bit, int position) {
    worklet(first_word + holder, SetBits(bit, first_rank + position));
  });
}

template <class Worklet>
void for_each_set_bit(const Kernel& kernel, const RankedBits& bits, const Worklet& worklet) {
  if (bits.count() == 0) return;
  const Id words = bits.words.size();
  launch(kernel, words, set_bits_kernel<Worklet>, words, read(bits), worklet);
}

}  // namespace sluice::on_cuda
