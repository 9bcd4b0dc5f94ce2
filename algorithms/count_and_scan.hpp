#pragma once

#include <sluice/algorithms/error.hpp>
#include <sluice/algorithms/for_each.hpp>
#include <sluice/algorithms/offsets.hpp>

namespace sluice::SLUICE_DEVICE {

/// The first half of count, scan, write. Calls `count(i)` exactly once for each i in [0, size), so
/// it may also store what it learns, and sums the counts in order of i. Throws Error if 256 items
/// in a row count 2^32 or more.
template <class Worklet>
Offsets count_and_scan(const Kernel& kernel, Id size, const Worklet& count);

namespace detail {

/// For a back end: Offsets with room for `size` items.
inline Offsets unfilled_offsets(Id size) {
  const Id blocks = Offsets::block_count(size);
  return {.items = size,
          .of_block = Array<Id>(blocks + 1),
          .within_block = Array<std::uint32_t>(size + 1)};
}

/// A block's total as a back end stores it: one that overflows makes the grand total negative.
SLUICE_FUNCTION Id guarded_block_total(Id total) {
  return total > Id{UINT32_MAX} ? -(Id{1} << 44) : total;
}

inline void require_no_overflow(const Offsets& offsets) {
  if (offsets.total < 0) throw Error("256 items in a row have more than 2^32 outputs");
}

/// For a back end that gives each block to one thread: fills it in, and returns its total.
template <class Worklet>
SLUICE_FUNCTION Id count_block(Id block, Id size, const Worklet& count,
                               std::uint32_t* within_block) {
  const Id begin = block * Offsets::block_size;
  const Id end = std::min(begin + Offsets::block_size, size);
  Id total = 0;
  for (Id i = begin; i < end; ++i) {
    within_block[i] = static_cast<std::uint32_t>(total);
    total += count(i);
  }
  if (end - begin < Offsets::block_size) within_block[size] = static_cast<std::uint32_t>(total);
  return guarded_block_total(total);
}

}  // namespace detail
}  // namespace sluice::SLUICE_DEVICE

#include SLUICE_BACK_END(count_and_scan.hpp)
