#pragma once

#include <sluice/algorithms/types.hpp>

namespace sluice {

/// Divides non-negative numbers by one fixed divisor with a multiplication, which is several times
/// quicker than the hardware's 64-bit division.
class Divider {
 public:
  struct Result {
    Id quotient;
    Id remainder;
  };

  explicit Divider(Id divisor = 1)
      : divisor_(divisor > 0 ? divisor : 1), inverse_(UINT64_MAX / divisor_) {}

  SLUICE_FUNCTION Id divisor() const { return divisor_; }

  SLUICE_FUNCTION Result operator()(Id dividend) const {
    // The inverse is rounded down, so the estimate is right or one too small.
#ifdef __CUDA_ARCH__
    const auto estimate = static_cast<Id>(__umul64hi(dividend, inverse_));
#else
    const auto estimate = static_cast<Id>(__uint128_t{inverse_} * std::uint64_t(dividend) >> 64);
#endif
    const Id rest = dividend - estimate * divisor_;
    return rest < divisor_ ? Result{estimate, rest} : Result{estimate + 1, rest - divisor_};
  }

 private:
  Id divisor_;
  std::uint64_t inverse_;
};

}  // namespace sluice
