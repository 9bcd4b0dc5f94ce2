#pragma once

#include <sluice/algorithms/cuda/launch.hpp>

namespace sluice::on_cuda {

/// A warp makes a word, with two ballots.
template <class Worklet>
__global__ void __launch_bounds__(block_threads)
    pack_bits_kernel(Id size, const __grid_constant__ Worklet predicate, const Word* wanted,
                     Word* words) {
  const Id index = thread_index() / warp_size;
  const Id first = index * word_bits;
  if (first >= size) return;
  const Word asked = first_bits(size - first) & (wanted ? wanted[index] : ~Word{0});
  const int low = lane_index();
  const int high = low + warp_size;
  const bool low_is_set = (asked >> low & 1) != 0 && predicate(first + low);
  const bool high_is_set = (asked >> high & 1) != 0 && predicate(first + high);
  const Word word = __ballot_sync(whole_warp, low_is_set) |
                    Word{__ballot_sync(whole_warp, high_is_set)} << warp_size;
  if (low == 0) words[index] = word;
}

template <class Worklet>
BitField pack_bits(const Kernel& kernel, Id size, const Worklet& predicate,
                   const BitField& candidates) {
  BitField bits(words_for(size));
  launch(kernel, bits.size() * warp_size, pack_bits_kernel<Worklet>, size, predicate,
         read(candidates), write(bits));
  return bits;
}

}  // namespace sluice::on_cuda
