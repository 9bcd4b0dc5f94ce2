#pragma once

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/for_each.hpp>

namespace sluice::SLUICE_DEVICE {

enum class BitOperation : std::uint8_t { both, either, first_only };

/// Combines two bit fields of one size. An empty one takes no part, so it can start a sum or
/// stand for a mask that is not there.
inline BitField combine_bits(const BitField& a, BitOperation operation, const BitField& b) {
  if (b.empty()) return a;
  if (a.empty()) return operation == BitOperation::first_only ? a : b;
  BitField result(a.size());
  const Word* first = read(a);
  const Word* second = read(b);
  Word* out = write(result);
  for_each({"combine bits", 8 * Kernel::default_grain}, a.size(), [=] SLUICE_WORKLET(Id i) {
    out[i] = operation == BitOperation::both     ? first[i] & second[i]
             : operation == BitOperation::either ? first[i] | second[i]
                                                 : first[i] & ~second[i];
  });
  return result;
}

/// The other bits of a field of `size` bits.
inline BitField invert_bits(const BitField& bits, Id size) {
  BitField result(bits.size());
  const Word* in = read(bits);
  Word* out = write(result);
  for_each({"invert bits", 8 * Kernel::default_grain}, bits.size(),
           [=] SLUICE_WORKLET(Id i) { out[i] = ~in[i] & first_bits(size - i * word_bits); });
  return result;
}

}  // namespace sluice::SLUICE_DEVICE
