#pragma once

#include <array>

namespace sluice::SLUICE_DEVICE {

inline void prefetch_for_writing(const void* address) {
#ifdef __x86_64__
  // The baseline leaves this instruction out, but processors that lack it pass over it.
  asm volatile("prefetchw (%0)" : : "r"(address));
#else
  __builtin_prefetch(address, 1);
#endif
}

/// In batches, because an atomic operation waits for every fetch that is under way.
template <class Table, class Worklet>
void for_each_look_up(const Kernel& kernel, const RankedBits& items, const Table& table,
                      const Worklet& worklet) {
  const Word* words = read(items.words);
  for_each_chunk({kernel.name, words_for(kernel.grain)}, items.words.size(), [&](Id begin, Id end) {
    constexpr std::size_t batch_size = 128;
    struct Located {
      Id item;
      decltype(table.locate(0)) place;
    };
    const Table local_table = table;
    const Worklet local_worklet = worklet;
    std::array<Located, batch_size + word_bits> batch;
    for (Id index = begin; index < end;) {
      std::size_t size = 0;
      for (; index < end && size < batch_size; ++index) {
        for (const auto entry : SetBits(words[index], 0)) {
          const Id item = index * word_bits + entry.bit;
          batch[size] = {item, local_table.locate(item)};
          prefetch_for_writing(batch[size++].place.address);
        }
      }
      for (std::size_t i = 0; i < size; ++i)
        __builtin_prefetch(local_table.next_address(batch[i].place));
      for (std::size_t i = 0; i < size; ++i) local_worklet(batch[i].item, batch[i].place);
    }
  });
}

}  // namespace sluice::SLUICE_DEVICE
