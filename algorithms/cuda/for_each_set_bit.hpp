#pragma once

#include <sluice/algorithms/cuda/launch.hpp>

namespace sluice::on_cuda {

/// The place of the set bit that has `skipped` set bits before it.
__device__ inline int find_set_bit(Word word, int skipped) {
  auto half = static_cast<unsigned>(word);
  int place = 0;
  if (const int count = __popc(half); skipped >= count) {
    skipped -= count;
    half = static_cast<unsigned>(word >> 32);
    place = 32;
  }
#pragma unroll
  for (int width = 16; width > 0; width /= 2) {
    if (const int count = __popc(half & ((1U << width) - 1)); skipped >= count) {
      skipped -= count;
      half >>= width;
      place += width;
    }
  }
  return place;
}

/// A warp holds 32 words, one to a lane, and goes through their set bits 32 at a time. Each lane
/// finds the word of its bit by bisection over the other lanes' offsets.
template <class Worklet>
__global__ void __launch_bounds__(block_threads)
    set_bits_kernel(Id words, const RankedBits::View bits,
                    const __grid_constant__ Worklet worklet) {
  const int lane = lane_index();
  const Id first_word = thread_index() - lane;
  if (first_word >= words) return;
  const Id own_index = std::min(first_word + lane, words);
  const Word own_word = own_index < words ? bits.words[own_index] : 0;
  const Id first_rank = bits.before_word[first_word];
  const auto own_offset = static_cast<int>(bits.before_word[own_index] - first_rank);
  const int count = __shfl_sync(whole_warp, own_offset + count_bits(own_word), warp_size - 1);

  for (int done = 0; done < count; done += warp_size) {
    const int position = done + lane;
    int holder = 0;
#pragma unroll
    for (int step = warp_size / 2; step > 0; step /= 2) {
      if (__shfl_sync(whole_warp, own_offset, holder + step) <= position) holder += step;
    }
    const Word word = __shfl_sync(whole_warp, own_word, holder);
    const int skipped = position - __shfl_sync(whole_warp, own_offset, holder);
    if (position < count) {
      worklet(first_word + holder,
              SetBits(Word{1} << find_set_bit(word, skipped), first_rank + position));
    }
  }
}

template <class Worklet>
void for_each_set_bit(const Kernel& kernel, const RankedBits& bits, const Worklet& worklet) {
  if (bits.count() == 0) return;
  const Id words = bits.words.size();
  launch(kernel, words, set_bits_kernel<Worklet>, words, read(bits), worklet);
}

}  // namespace sluice::on_cuda
