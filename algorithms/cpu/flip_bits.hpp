#pragma once

#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/algorithms/hints.hpp>

#include <array>

namespace sluice::SLUICE_DEVICE {
namespace detail {

/// Collects flips of the same word, and fetches the word meanwhile. An atomic operation is slow on
/// a CPU, and waits for every fetch that is under way.
class PendingFlips {
 public:
  explicit PendingFlips(Word* words) : flip_{words} {}

  void operator()(Id index, Word bits) {
    Entry& entry = entries_[index % slots];
    if (entry.index != index) {
      if (entry.bits != 0) flip_(entry.index, entry.bits);
      prefetch(flip_.words + index);
      entry = {index, 0};
    }
    entry.bits ^= bits;
  }

  void finish() const {
    for (const Entry& entry : entries_) {
      if (entry.bits != 0) flip_(entry.index, entry.bits);
    }
  }

 private:
  struct Entry {
    Id index;
    Word bits;
  };
  static constexpr std::size_t slots = 2048;

  AtomicFlip flip_;
  std::array<Entry, slots> entries_{};
};

}  // namespace detail

template <class Worklet>
void flip_bits(const Kernel& kernel, Id size, const Worklet& worklet, Array<Word>& words) {
  Word* out = write(words);
  for_each_chunk(kernel, size, [&](Id begin, Id end) {
    const Worklet local_worklet = worklet;
    detail::PendingFlips flips(out);
    for (Id i = begin; i < end; ++i) local_worklet(i, flips);
    flips.finish();
  });
}

}  // namespace sluice::SLUICE_DEVICE
