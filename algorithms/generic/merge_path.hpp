#pragma once

// Merging in independent pieces (Odeh, Green, Mwassi, Shmueli and Birk, "Merge Path", 2012).

#include <sluice/algorithms/generic/as_bits.hpp>
#include <sluice/algorithms/generic/columns.hpp>
#include <sluice/algorithms/partition_point.hpp>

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

  /// Writes the outputs from `begin` to `end`.
  template <class Target, class Less>
  SLUICE_FUNCTION void merge(Id begin, Id end, const Target& target, const Less& less) const {
    Cursor low = cursor_at(begin, less);
    if (!is_gpu && end - begin >= 32) {
      // Each step waits for the one before, so a CPU does two halves in the time of one.
      const Id middle = (begin + end) / 2;
      Cursor high = cursor_at(middle, less);
      while (const Id steps = std::min(safe_steps(low, middle), safe_steps(high, end))) {
        for (Id done = 0; done < steps; ++done) {
          step(low, target, less);
          step(high, target, less);
        }
      }
      finish(high, end, target, less);
      end = middle;
    }
    finish(low, end, target, less);
  }

 private:
  /// How many have been taken from each run.
  struct Cursor {
    Id i;
    Id j;
  };

  template <class Less>
  SLUICE_FUNCTION Cursor cursor_at(Id outputs, const Less& less) const {
    const Id least = std::max<Id>(0, outputs - right_size);
    const Id i = least + partition_point(std::min(outputs, left_size) - least, [&](Id more) {
                   return !less(right.keys[outputs - least - more - 1], left.keys[least + more]);
                 });
    return {i, outputs - i};
  }

  SLUICE_FUNCTION Id safe_steps(Cursor at, Id end) const {
    return std::min(end - at.i - at.j, std::min(left_size - at.i, right_size - at.j));
  }

  template <class Target, class Less>
  SLUICE_FUNCTION void step(Cursor& at, const Target& target, const Less& less) const {
    const bool takes_right = less(right.keys[at.j], left.keys[at.i]);
    target.keys[at.i + at.j] = choose(takes_right, right.keys[at.j], left.keys[at.i]);
    if constexpr (Target::has_values) {
      target.values[at.i + at.j] = choose(takes_right, right.values[at.j], left.values[at.i]);
    }
    at = {at.i + Id{!takes_right}, at.j + Id{takes_right}};
  }

  template <class Target, class Less>
  SLUICE_FUNCTION void finish(Cursor at, Id end, const Target& target, const Less& less) const {
    while (at.i + at.j < end && at.i < left_size && at.j < right_size) step(at, target, less);
    for (; at.i + at.j < end && at.i < left_size; ++at.i) target.set(at.i + at.j, left, at.i);
    for (; at.i + at.j < end; ++at.j) target.set(at.i + at.j, right, at.j);
  }
};

}  // namespace sluice::SLUICE_DEVICE::detail
