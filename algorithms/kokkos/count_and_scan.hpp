#pragma once

#include <sluice/algorithms/copy.hpp>
#include <sluice/algorithms/scan.hpp>

namespace sluice::on_kokkos {
namespace detail {

/// Gives each block to one thread.
template <class Worklet>
Offsets count_by_blocks(const Kernel& kernel, Id size, const Worklet& count) {
  Offsets offsets = unfilled_offsets(size);
  const Id blocks = Offsets::block_count(size);
  Id* of_block = write(offsets.of_block);
  std::uint32_t* within_block = write(offsets.within_block);
  for_each({kernel.name, divide_rounding_up(kernel.grain, Offsets::block_size)}, blocks,
           [=] SLUICE_WORKLET(Id block) {
             of_block[block] = count_block(block, size, count, within_block);
             if (block == 0) of_block[blocks] = 0;
           });
  offsets.total = scan_exclusive(offsets.of_block, offsets.of_block);
  require_no_overflow(offsets);
  return offsets;
}

struct StoredCount {
  const Id* counts;

  SLUICE_FUNCTION Id operator()(Id i) const { return counts[i]; }
};

}  // namespace detail

template <class Worklet>
Offsets count_and_scan(const Kernel& kernel, Id size, const Worklet& count) {
  if constexpr (runs_on_host) {
    return detail::count_by_blocks(kernel, size, count);
  } else {
    // The worklet may do much, so each item gets a thread of its own first.
    const Array<Id> counts = copy(converted<Id>(generated(size, count)), kernel);
    return detail::count_by_blocks("sum counts", size, detail::StoredCount{read(counts)});
  }
}

}  // namespace sluice::on_kokkos
