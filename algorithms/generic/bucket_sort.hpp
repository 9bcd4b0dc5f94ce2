#pragma once

// A radix sort for the host. The highest digit in which the keys differ splits them into buckets
// that fit a core's cache, so most passes never go to memory.

#include <sluice/algorithms/generic/radix_sort.hpp>
#include <sluice/algorithms/reduce.hpp>

#include <array>
#include <numeric>

namespace sluice::SLUICE_DEVICE::detail {

template <bool descending, class Key, class Value>
class BucketSort {
 public:
  using Both = Columns<Key, Value>;

  /// Sorts `from`, and leaves the result in `home`, which is either that or `other`.
  static void sort(Both from, Both other, Both home, Id size) {
    if (size <= shared_size) {
      return for_each({"sort", 1}, 1, [=](Id) { sort_alone(from, other, home, size); });
    }
    const Survey keys = survey_in_parallel(from, size);
    if (keys.is_sorted) {
      if (from.keys != home.keys) copy_columns(from, home, size);
      return;
    }
    const int shift = std::max(static_cast<int>(std::bit_width(keys.varying)) - digit_bits, 0);
    const Array<Id> offsets = distribute<descending>(from, other, size, shift);
    std::array<Id, digit_count + 1> first{};
    for (int digit = 0; digit < digit_count; ++digit) {
      first[digit] = offsets.host()[digit * (offsets.size() / digit_count)];
    }
    first.back() = size;

    // A bucket that would hold one thread up for long is shared among all.
    const Id largest_alone = std::max(shared_size, size / 64);
    for_each({"sort buckets", 1}, digit_count, [=, &first](Id digit) {
      const Id at = first[digit];
      const Id count = first[digit + 1] - at;
      if (count <= largest_alone) sort_alone(other + at, from + at, home + at, count);
    });
    for (int digit = 0; digit < digit_count; ++digit) {
      const Id at = first[digit];
      const Id count = first[digit + 1] - at;
      if (count > largest_alone) sort(other + at, from + at, home + at, count);
    }
  }

 private:
  using Bits = UnsignedOf<sizeof(Key)>;

  static constexpr Id shared_size = 1 << 17;
  static constexpr Id insertion_size = 24;

  struct Survey {
    /// The bits that are not the same in all keys.
    Bits varying;
    bool is_sorted;
  };

  static Bits radix(const Both& columns, Id i) { return radix_of<descending>(columns.keys[i]); }

  /// Compares each key from `begin` to `end` with the one before it.
  static Survey survey(Both columns, Id begin, Id end) {
    Bits varying = 0;
    Bits descents = 0;
    for (Id i = begin; i < end; ++i) {
      varying |= radix(columns, i) ^ radix(columns, i - 1);
      descents |= Bits{radix(columns, i) < radix(columns, i - 1)};
    }
    return {varying, descents == 0};
  }

  static Survey survey_in_parallel(Both columns, Id size) {
    constexpr Id tile_size = 16384;
    return reduce(
        {"survey keys", 1}, divide_rounding_up(size, tile_size),
        [=](Id tile) {
          return survey(columns, tile * tile_size + 1, std::min((tile + 1) * tile_size + 1, size));
        },
        Survey{0, true},
        [](Survey left, Survey right) {
          return Survey{static_cast<Bits>(left.varying | right.varying),
                        left.is_sorted && right.is_sorted};
        });
  }

  /// Sorts by as many leading digits as should tell the keys apart, then sorts what is still tied.
  static void sort_alone(Both from, Both other, Both home, Id size) {
    if (size <= insertion_size) return insert(from, home, size);
    const Survey keys = survey(from, 1, size);
    const int lowest = keys.is_sorted ? 0 : std::countr_zero(keys.varying);
    const int top = keys.is_sorted ? 0 : static_cast<int>(std::bit_width(keys.varying));
    const int digits =
        (static_cast<int>(std::bit_width(static_cast<std::uint64_t>(size))) + 10) / digit_bits;
    const int bottom = std::max(lowest, top - digits * digit_bits);
    for (int shift = bottom; shift < top; shift += digit_bits) {
      distribute_alone(from, other, size, shift);
      std::swap(from, other);
    }
    if (from.keys != home.keys) {
      for (Id i = 0; i < size; ++i) home.set(i, from, i);
      other = from;
    }
    if (bottom > lowest) sort_ties(home, other, size, bottom);
  }

  static void distribute_alone(Both from, Both to, Id size, int shift) {
    std::array<Id, digit_count> next{};
    count_digits<descending>(from, 0, size, shift, next.data());
    std::exclusive_scan(next.begin(), next.end(), next.begin(), Id{0});
    move_by_digit<descending>(from, to, 0, size, shift, next.data());
  }

  /// Sorts each run of keys that agree from bit `shift` upwards.
  static void sort_ties(Both columns, Both spare, Id size, int shift) {
    for (Id begin = 0, end = 1; begin < size; begin = end++) {
      while (end < size && (radix(columns, end) ^ radix(columns, begin)) >> shift == 0) ++end;
      if (end - begin > 1) sort_alone(columns + begin, spare + begin, columns + begin, end - begin);
    }
  }

  static void insert(Both from, Both to, Id size) {
    for (Id i = 0; i < size; ++i) {
      Key key;
      Value value;
      const Both held{&key, &value};
      held.set(0, from, i);
      Id place = i;
      for (; place > 0 && radix(held, 0) < radix(to, place - 1); --place)
        to.set(place, to, place - 1);
      to.set(place, held, 0);
    }
  }
};

}  // namespace sluice::SLUICE_DEVICE::detail
