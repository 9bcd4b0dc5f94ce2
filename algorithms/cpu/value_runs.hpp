#pragma once

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/this_device.hpp>

#include <algorithm>
#include <array>

namespace sluice::SLUICE_DEVICE {

/// Goes through an array in runs of 64, so that loops over a run compile to vector instructions.
template <class T>
class ValueRuns {
 public:
  struct Run {
    /// Always 64 values. Those past the array's end are 0.
    const T* values;
    Word counted;
  };

  /// A null `counted` stands for all the values.
  ValueRuns(const T* values, Id size, const Word* counted)
      : values_(values), counted_(counted), size_(size) {
    std::copy(values + size / word_bits * word_bits, values + size, last_.begin());
  }

  Id count() const { return words_for(size_); }

  SLUICE_FUNCTION Run operator[](Id index) const {
    const Word counted = counted_ != nullptr ? counted_[index] : ~Word{0};
    const Id first = index * word_bits;
    if (first + word_bits > size_) return {last_.data(), counted & first_bits(size_ - first)};
    // The hardware's prefetcher stops at each page.
    constexpr Id ahead = 2048 / sizeof(T);
    if (first + ahead + word_bits <= size_) {
      for (Id item = 0; item < word_bits; item += 64 / sizeof(T)) {
        __builtin_prefetch(values_ + first + ahead + item);
      }
    }
    return {values_ + first, counted};
  }

 private:
  const T* values_;
  const Word* counted_;
  Id size_;
  std::array<T, word_bits> last_{};
};

}  // namespace sluice::SLUICE_DEVICE
