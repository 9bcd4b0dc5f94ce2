#pragma once

#include <sluice/algorithms/cuda/launch.hpp>

namespace sluice::on_cuda {

/// Enough loads in flight to reach the memory's speed, and a whole 32-byte sector of output.
inline constexpr int classified_words_per_warp = 8;

template <class T>
__global__ void __launch_bounds__(block_threads)
    classify_kernel(const T* values, const RowLayout layout,
                    const __grid_constant__ IntervalTests<T> tests, const Id* listed, Id count) {
  constexpr int batch = classified_words_per_warp;
  const int lane = lane_index();
  const Id first = thread_index() / warp_size * batch;
  if (first >= count) return;

  // Each of the first lanes looks after one word, and all lanes load for it.
  const bool owns_word = lane < batch && first + lane < count;
  const Id index = !owns_word ? 0 : listed ? listed[first + lane] : first + lane;
  const RowLayout::Run own_run = owns_word ? layout.run(index) : RowLayout::Run{0, 0};
  T low[batch];
  T high[batch];
#pragma unroll
  for (int owner = 0; owner < batch; ++owner) {
    const T* run = values + __shfl_sync(whole_warp, own_run.first, owner);
    const int size = __shfl_sync(whole_warp, own_run.size, owner);
    low[owner] = lane < size ? run[lane] : T{};
    high[owner] = lane + warp_size < size ? run[lane + warp_size] : T{};
  }
  for (int test = 0; test < tests.count; ++test) {
    const Interval<T> interval = tests.intervals[test];
    Word own_word = 0;
#pragma unroll
    for (int owner = 0; owner < batch; ++owner) {
      const Word word = __ballot_sync(whole_warp, interval.contains(low[owner])) |
                        Word{__ballot_sync(whole_warp, interval.contains(high[owner]))}
                            << warp_size;
      if (lane == owner) own_word = word;
    }
    if (owns_word) tests.words[test][index] = own_word & first_bits(own_run.size);
  }
}

template <class T>
void classify(const Array<T>& values, const RowLayout& layout,
              std::span<const Interval<T>> intervals, std::span<BitField> results,
              const Array<Id>& only_words) {
  const Id count = only_words.empty() ? layout.word_count() : only_words.size();
  launch("classify", divide_rounding_up(count, classified_words_per_warp) * warp_size,
         classify_kernel<T>, read(values), layout, {intervals, results, this_device()},
         read(only_words), count);
}

}  // namespace sluice::on_cuda
