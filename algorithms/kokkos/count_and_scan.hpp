#pragma once

#include <sluice/algorithms/scan.hpp>

namespace sluice::on_kokkos {

template <class Worklet>
Offsets count_and_scan(const Kernel& kernel, Id size, const Worklet& count) {
  Offsets offsets = detail::unfilled_offsets(size);
  const Id blocks = Offsets::block_count(size);
  Id* of_block = write(offsets.of_block);
  std::uint32_t* within_block = write(offsets.within_block);
  for_each({kernel.name, divide_rounding_up(kernel.grain, Offsets::block_size)}, blocks,
           [=] SLUICE_WORKLET(Id block) {
             of_block[block] = detail::count_block(block, size, count, within_block);
             if (block == 0) of_block[blocks] = 0;
           });
  offsets.total = scan_exclusive(offsets.of_block, offsets.of_block);
  detail::require_no_overflow(offsets);
  return offsets;
}

}  // namespace sluice::on_kokkos
