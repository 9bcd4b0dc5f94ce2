#pragma once

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/for_each.hpp>

namespace sluice::SLUICE_DEVICE {

enum class BitOperation : std::uint8_t { both, either, first_only };

/// Combines two bit fields of one size, in the first. An empty `other` changes nothing.
inline void combine_bits(BitField& bits, BitOperation operation, const BitField& other) {
  if (other.empty()) return;
  const Word* second = read(other);
  Word* first = write(bits);
  for_each({"combine bits", 8 * Kernel::default_grain}, bits.size(), [=] SLUICE_WORKLET(Id i) {
    first[i] = operation == BitOperation::both     ? first[i] & second[i]
               : operation == BitOperation::either ? first[i] | second[i]
                                                   : first[i] & ~second[i];
  });
}

}  // namespace sluice::SLUICE_DEVICE
