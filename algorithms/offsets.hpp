#pragma once

#include <sluice/algorithms/array.hpp>

namespace sluice {

/// Where the output of each item begins, as count_and_scan gives it. Two levels, because they take
/// one pass to make and 4 bytes an item, and still count past 2^32.
struct Offsets {
  static constexpr int block_bits = 8;
  static constexpr Id block_size = Id{1} << block_bits;

  struct View {
    const Id* of_block;
    const std::uint32_t* within_block;

    /// Valid from 0 to the number of items inclusive, where it gives the total.
    SLUICE_FUNCTION Id operator[](Id item) const {
      return of_block[item >> block_bits] + within_block[item];
    }
  };

  /// Blocks enough for one entry past the last item.
  static constexpr Id block_count(Id items) { return items / block_size + 1; }

  Id items = 0;
  Id total = 0;
  /// Has one more entry than there are blocks.
  Array<Id> of_block;
  Array<std::uint32_t> within_block;

  View read(const Device& device) const {
    return {of_block.read(device), within_block.read(device)};
  }
};

}  // namespace sluice
