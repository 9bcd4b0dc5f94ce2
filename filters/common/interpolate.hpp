#pragma once

#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/field.hpp>

namespace sluice {

/// New points as weighted sums of old ones.
struct Stencils {
  struct alignas(16) Term {
    Id point;
    double weight;
  };

  /// `width` terms for each new point. Those of weight 0 play no part.
  Array<Term> terms;
  int width = 2;

  Id count() const { return terms.size() / width; }
};

namespace SLUICE_DEVICE {

/// The values at the new points, in their own type: integers are rounded to the nearest.
AnyArray interpolate(const AnyArray& values, int components, const Stencils& stencils);

/// Interpolates floating-point fields, the active scalars and the field named `chosen`. Other
/// integers, and strings, take the nearest point's value (the lower id on a tie), so ids stay ids.
Fields interpolate(const Fields& fields, const Stencils& stencils, const std::string& chosen);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
