#pragma once

#include <sluice/algorithms/cuda/launch.hpp>

namespace sluice::on_cuda {
namespace detail {

inline constexpr int repeats_per_thread = 8;

/// A block takes a tile of items, and keeps the first one per hash in shared memory.
template <class Index, class Key>
__global__ void __launch_bounds__(block_threads)
    link_repeats_kernel(Id size, const Key key, Index* links, std::uint32_t* half_words) {
  constexpr int tile = block_threads * repeats_per_thread;
  constexpr int slot_bits = 13;
  __shared__ int earliest[1 << slot_bits];
  for (int slot = threadIdx.x; slot < 1 << slot_bits; slot += block_threads) earliest[slot] = tile;
  __syncthreads();

  const Id first = Id{blockIdx.x} * tile;
  decltype(key(first)) keys[repeats_per_thread];
  int slots[repeats_per_thread];
#pragma unroll
  for (int step = 0; step < repeats_per_thread; ++step) {
    keys[step] = key(std::min<Id>(first + step * block_threads + threadIdx.x, size - 1));
  }
#pragma unroll
  for (int step = 0; step < repeats_per_thread; ++step) {
    // A place past the end stands for the last item, and so never comes before it.
    slots[step] = static_cast<int>(rough_hash_of(keys[step]) >> (64 - slot_bits));
    atomicMin(&earliest[slots[step]], step * block_threads + static_cast<int>(threadIdx.x));
  }
  __syncthreads();

#pragma unroll
  for (int step = 0; step < repeats_per_thread; ++step) {
    const Id item = first + step * block_threads + threadIdx.x;
    const Id seen = first + earliest[slots[step]];
    const Id link = same_key(key(seen), keys[step]) ? seen : item;
    if (item < size) links[item] = static_cast<Index>(link);
    const std::uint32_t unlinked = __ballot_sync(whole_warp, item < size && link == item);
    if (lane_index() == 0 && item / word_bits < words_for(size)) {
      half_words[item / warp_size] = unlinked;
    }
  }
}

}  // namespace detail

template <class Index, class Key>
BitField link_repeats(const Key& key, Array<Index>& links) {
  BitField unlinked(words_for(links.size()));
  launch("link repeats", divide_rounding_up(links.size(), detail::repeats_per_thread),
         detail::link_repeats_kernel<Index, Key>, links.size(), key, write(links),
         reinterpret_cast<std::uint32_t*>(write(unlinked)));
  return unlinked;
}

}  // namespace sluice::on_cuda
