#pragma once

#include <utility>

namespace sluice::on_cpu {

template <class Worklet>
Offsets count_and_scan(const Kernel& kernel, Id size, const Worklet& count) {
  Offsets offsets = detail::unfilled_offsets(size);
  const Id blocks = Offsets::block_count(size);
  Id* of_block = write(offsets.of_block);
  std::uint32_t* within_block = write(offsets.within_block);
  for_each(
      {kernel.name, divide_rounding_up(kernel.grain, Offsets::block_size)}, blocks,
      [=](Id block) { of_block[block] = detail::count_block(block, size, count, within_block); });

  // One addition per 256 items is not worth sharing out.
  for (Id block = 0; block < blocks; ++block) {
    offsets.total += std::exchange(of_block[block], offsets.total);
  }
  of_block[blocks] = offsets.total;
  detail::require_no_overflow(offsets);
  return offsets;
}

}  // namespace sluice::on_cpu
