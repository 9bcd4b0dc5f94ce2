#pragma once

#include <sluice/algorithms/bit_field.hpp>

#include <array>
#include <span>

namespace sluice {

/// The values from `low` to `high` inclusive: none if low > high, and never NaN.
template <class T>
struct Interval {
  T low;
  T high;

  SLUICE_FUNCTION bool contains(T value) const { return (value >= low) & (value <= high); }
};

inline constexpr int most_intervals = 32;

/// Intervals and the bit fields that they fill, in a form that a kernel can take by value.
template <class T>
struct IntervalTests {
  IntervalTests(std::span<const Interval<T>> tested, std::span<BitField> results,
                const Device& device)
      : count(static_cast<int>(tested.size())) {
    for (int test = 0; test < count; ++test) {
      intervals.at(test) = tested[test];
      words.at(test) = results[test].write(device);
    }
  }

  int count;
  std::array<Interval<T>, most_intervals> intervals{};
  std::array<Word*, most_intervals> words{};
};

}  // namespace sluice
