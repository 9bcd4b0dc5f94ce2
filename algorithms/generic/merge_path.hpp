#pragma once

// Merging in independent pieces (Odeh, Green, Mwassi, Shmueli and Birk, "Merge Path", 2012).

#include <sluice/algorithms/generic/columns.hpp>

namespace sluice::SLUICE_DEVICE::detail {

/// The outputs that one worklet merges. A power of two.
inline constexpr Id merged_per_worklet = is_gpu ? 8 : 8192;

/// Two sorted runs within one set of columns, or within two. Ties go to the left.
template <class Source>
struct TwoRuns {
  Source left;
  Id left_size;
  Source right;
  Id right_size;

  /// How many of the first `outputs` come from the left.
  template <class Less>
  SLUICE_FUNCTION Id split(Id outputs, const Less& less) const {
    Id low = std::max<Id>(0, outputs - right_size);
    Id high = std::min(outputs, left_size);
    while (low < high) {
      const Id middle = (low + high) / 2;
      if (less(right.keys[outputs - middle - 1], left.keys[middle])) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /// Writes the outputs from `begin` to `end`.
  template <class Target, class Less>
  SLUICE_FUNCTION void merge(Id begin, Id end, const Target& target, const Less& less) const {
    Id i = split(begin, less);
    Id j = begin - i;
    Id out = begin;
    for (; out < end && i < left_size && j < right_size; ++out) {
      // Without a branch, which would be mispredicted every other time.
      const bool takes_right = less(right.keys[j], left.keys[i]);
      target.set(out,
                 Source{takes_right ? right.keys + j : left.keys + i, value_at(takes_right, i, j)},
                 0);
      i += Id{!takes_right};
      j += Id{takes_right};
    }
    for (; out < end && i < left_size; ++out) target.set(out, left, i++);
    for (; out < end; ++out) target.set(out, right, j++);
  }

 private:
  SLUICE_FUNCTION auto value_at(bool takes_right, Id i, Id j) const {
    if constexpr (std::is_empty_v<std::remove_pointer_t<decltype(left.values)>>) {
      return left.values;
    } else {
      return takes_right ? right.values + j : left.values + i;
    }
  }
};

}  // namespace sluice::SLUICE_DEVICE::detail
