#pragma once

#include <array>

namespace sluice::on_cpu {

template <class Locate, class Worklet>
void for_each_look_up(const Kernel& kernel, const RankedBits& items, const Locate& locate,
                      const Worklet& worklet) {
  const Word* words = read(items.words);
  for_each_chunk({kernel.name, words_for(kernel.grain)}, items.words.size(), [&](Id begin, Id end) {
    constexpr std::size_t lead = 32;
    struct Located {
      Id item;
      decltype(locate(0)) place;
    };
    const Locate local_locate = locate;
    const Worklet local_worklet = worklet;
    std::array<Located, lead> waiting;
    std::size_t located = 0;
    for (Id index = begin; index < end; ++index) {
      for (const auto entry : SetBits(words[index], 0)) {
        Located& oldest = waiting[located % lead];
        if (located++ >= lead) local_worklet(oldest.item, oldest.place);
        const Id item = index * word_bits + entry.bit;
        oldest = {item, local_locate(item)};
        __builtin_prefetch(oldest.place.address, 1);
      }
    }
    for (std::size_t next = located - std::min(located, lead); next < located; ++next) {
      local_worklet(waiting[next % lead].item, waiting[next % lead].place);
    }
  });
}

}  // namespace sluice::on_cpu
