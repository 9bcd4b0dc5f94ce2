#pragma once

namespace sluice::SLUICE_DEVICE {

template <class Table, class Worklet>
void for_each_look_up(const Kernel& kernel, const RankedBits& items, const Table& table,
                      const Worklet& worklet) {
  for_each_set_bit(kernel, items, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    for (const auto entry : bits) {
      const Id item = word * word_bits + entry.bit;
      worklet(item, table.locate(item));
    }
  });
}

}  // namespace sluice::SLUICE_DEVICE
