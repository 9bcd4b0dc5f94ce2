#pragma once

// What the lanes of a warp do together. CUB has some of it, but most kernel files need nothing
// else from CUB, and compile in half the time without it.

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/cuda/launch.hpp>

#include <cstring>

namespace sluice::on_cuda {

/// The sum of the values of this lane and those before it.
template <class T>
__device__ T sum_up_to_lane(T value) {
#pragma unroll
  for (int step = 1; step < warp_size; step *= 2) {
    const T before = __shfl_up_sync(whole_warp, value, step);
    if (lane_index() >= step) value += before;
  }
  return value;
}

/// All lanes' values, combined.
template <class T, class Combine>
__device__ T combine_lanes(T value, Combine combine) {
#pragma unroll
  for (int step = 1; step < warp_size; step *= 2) {
    int parts[divide_rounding_up(sizeof(T), sizeof(int))]{};
    std::memcpy(parts, &value, sizeof(T));
    for (int& part : parts) part = __shfl_xor_sync(whole_warp, part, step);
    T other;
    std::memcpy(static_cast<void*>(&other), parts, sizeof(T));
    value = combine(value, other);
  }
  return value;
}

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

/// Each lane brings a word, and the warp goes through all their set bits 32 at a time. It calls
/// `visit(holder, bit, position)` with the lane that brought the bit, the bit as a mask, and its
/// position among all.
template <class Visit>
__device__ void deal_set_bits(Word own_word, const Visit& visit) {
  const int own_end = sum_up_to_lane(count_bits(own_word));
  const int own_offset = own_end - count_bits(own_word);
  const int count = __shfl_sync(whole_warp, own_end, warp_size - 1);
  for (int done = 0; done < count; done += warp_size) {
    const int position = done + lane_index();
    int holder = 0;
#pragma unroll
    for (int step = warp_size / 2; step > 0; step /= 2) {
      if (__shfl_sync(whole_warp, own_offset, holder + step) <= position) holder += step;
    }
    const Word word = __shfl_sync(whole_warp, own_word, holder);
    const int skipped = position - __shfl_sync(whole_warp, own_offset, holder);
    if (position < count) visit(holder, Word{1} << find_set_bit(word, skipped), position);
  }
}

}  // namespace sluice::on_cuda
