#pragma once

#include <sluice/algorithms/this_device.hpp>

#include <bit>
#include <type_traits>

namespace sluice::SLUICE_DEVICE::detail {

template <std::size_t bytes>
using UnsignedOf = std::conditional_t<
    bytes == 1, std::uint8_t,
    std::conditional_t<bytes == 2, std::uint16_t,
                       std::conditional_t<bytes == 4, std::uint32_t, std::uint64_t>>>;

/// `condition ? yes : no`. Numbers get no branch, which a CPU would often mispredict.
template <class T>
SLUICE_FUNCTION T choose(bool condition, const T& yes, const T& no) {
  if constexpr (!is_gpu && std::is_arithmetic_v<T> && sizeof(T) <= 8) {
    using Bits = UnsignedOf<sizeof(T)>;
    const auto mask = static_cast<Bits>(-Id{condition});
    return std::bit_cast<T>(
        static_cast<Bits>((std::bit_cast<Bits>(yes) & mask) | (std::bit_cast<Bits>(no) & ~mask)));
  } else {
    return condition ? yes : no;
  }
}

}  // namespace sluice::SLUICE_DEVICE::detail
