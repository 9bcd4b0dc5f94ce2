#pragma once

#include <sluice/algorithms/types.hpp>

#include <array>
#include <bit>
#include <type_traits>

namespace sluice {

/// A key for weld that is the same for points in the same place. A point with a coordinate that is
/// NaN or infinite is at no distance from anything, and gets a key of its own.
template <class Real>
struct PositionKey {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

  const Real* points;

  const void* address(Id point) const { return points + 3 * point; }

  SLUICE_FUNCTION bool is_finite(Id point) const {
    const Real* xyz = points + 3 * point;
    // Zero times anything that is not finite is NaN.
    return 0 * xyz[0] * xyz[1] * xyz[2] == 0;
  }

  SLUICE_FUNCTION std::array<Bits, 3> operator()(Id point) const {
    if (!is_finite(point)) [[unlikely]] {
      return {~Bits{0}, static_cast<Bits>(point), static_cast<Bits>(point >> 32)};
    }
    // Adding 0 turns -0 into 0.
    const Real* xyz = points + 3 * point;
    return {std::bit_cast<Bits>(xyz[0] + 0), std::bit_cast<Bits>(xyz[1] + 0),
            std::bit_cast<Bits>(xyz[2] + 0)};
  }
};

}  // namespace sluice
