#pragma once

#include <sluice/algorithms/array.hpp>
#include <sluice/algorithms/offsets.hpp>

#include <bit>

namespace sluice {

/// 64 bits of a bit field, the first in the lowest place.
using Word = std::uint64_t;
inline constexpr int word_bits = 64;

/// One bit per item. The bits after the last item are 0.
using BitField = Array<Word>;

SLUICE_FUNCTION constexpr Id words_for(Id bits) {
  return (bits + word_bits - 1) >> 6;
}

/// A word with the bits below `bit` set, for `bit` from 0 to 63.
SLUICE_FUNCTION constexpr Word bits_below(int bit) {
  return (Word{1} << bit) - 1;
}

/// A word with its first `count` bits set, for any count.
SLUICE_FUNCTION constexpr Word first_bits(Id count) {
  if (count >= word_bits) return ~Word{0};
  return count > 0 ? bits_below(static_cast<int>(count)) : 0;
}

SLUICE_FUNCTION int count_bits(Word word) {
#ifdef __CUDA_ARCH__
  return __popcll(word);
#else
  return std::popcount(word);
#endif
}

/// The place of the lowest set bit of a word that is not 0.
SLUICE_FUNCTION int lowest_bit(Word word) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(word)) - 1;
#else
  return __builtin_ctzll(word);
#endif
}

/// The place of the highest set bit of a word that is not 0.
SLUICE_FUNCTION int highest_bit(Word word) {
#ifdef __CUDA_ARCH__
  return word_bits - 1 - __clzll(static_cast<long long>(word));
#else
  return word_bits - 1 - __builtin_clzll(word);
#endif
}

SLUICE_FUNCTION bool test_bit(const Word* words, Id item) {
  return (words[item >> 6] >> (item & 63) & 1) != 0;
}

/// The 64 bits that begin one place into `word`, which `next` follows.
SLUICE_FUNCTION Word shifted_by_one(Word word, Word next) {
  // As a rotation, because x86's double-width shift is slow on some processors.
  const Word joined = (word & ~Word{1}) | (next & 1);
  return joined >> 1 | joined << (word_bits - 1);
}

/// The 64 bits that begin at `first`, which may lie outside the field: bits there are 0.
SLUICE_FUNCTION Word bits_from(const Word* words, Id word_count, Id first) {
  const Id index = first >> 6;
  const int shift = static_cast<int>(first & 63);
  const Word low = index >= 0 && index < word_count ? words[index] : 0;
  const Word high = index >= -1 && index + 1 < word_count ? words[index + 1] : 0;
  return low >> shift | high << 1 << (63 - shift);
}

/// A bit field that knows how many set bits come before each item.
struct RankedBits {
  struct View {
    const Word* words;
    Offsets::View before_word;

    SLUICE_FUNCTION bool test(Id item) const { return test_bit(words, item); }
    /// The number of set bits before `item`: its position among the set ones, if it is set.
    SLUICE_FUNCTION Id rank(Id item) const {
      return before_word[item >> 6] +
             count_bits(words[item >> 6] & bits_below(static_cast<int>(item & 63)));
    }
  };

  BitField words;
  Offsets before_word;

  /// The number of set bits.
  Id count() const { return before_word.total; }
  View read(const Device& device) const { return {words.read(device), before_word.read(device)}; }
};

/// Some set bits of one word, in order: `for (const auto [bit, rank] : bits)`.
class SetBits {
 public:
  struct Entry {
    /// Its place in the word.
    int bit;
    /// The number of set bits before it in the whole field.
    Id rank;
  };
  struct End {};

  SLUICE_FUNCTION SetBits(Word bits, Id first_rank) : bits_(bits), rank_(first_rank) {}

  SLUICE_FUNCTION SetBits begin() const { return *this; }
  SLUICE_FUNCTION End end() const { return {}; }
  SLUICE_FUNCTION bool operator!=(End) const { return bits_ != 0; }
  SLUICE_FUNCTION Entry operator*() const { return {lowest_bit(bits_), rank_}; }
  SLUICE_FUNCTION void operator++() {
    bits_ &= bits_ - 1;
    ++rank_;
  }

 private:
  Word bits_;
  Id rank_;
};

}  // namespace sluice
