#pragma once

#include <sluice/algorithms/hash.hpp>
#include <sluice/filters/common/vector.hpp>

#include <algorithm>
#include <bit>
#include <cfloat>

namespace sluice {

/// All of space cut into cubes, which share a table of buckets. It has no bounds, so that a far
/// outlier costs nothing.
class CubeGrid {
 public:
  using Cube = std::array<Id, 3>;

  /// The cubes from `low` to `high` inclusive.
  struct Box {
    Cube low;
    Cube high;
  };

  explicit CubeGrid(double side)
      : cubes_per_unit_(1 / std::clamp(side, 1e-280, DBL_MAX)),
        coarse_from_(std::min(0x1p52 / cubes_per_unit_, DBL_MAX)) {}

  SLUICE_FUNCTION Cube cube_of(const Vector& at) const {
    return {layer_of(at.x), layer_of(at.y), layer_of(at.z)};
  }

  /// Holds every point that is at most `reach` from `at` along each axis.
  SLUICE_FUNCTION Box around(const Vector& at, double reach) const {
    const Vector corner{reach, reach, reach};
    return {cube_of(at - corner), cube_of(at + corner)};
  }

  /// Cubes go into the table in blocks of 4 x 4 x 4, so that neighbours are mostly close. Blocks
  /// are placed linearly, so a sweep through the table meets neighbouring blocks in sweeps too.
  SLUICE_FUNCTION static Id bucket_of(const Cube& cube, Id block_places) {
    const auto block = [&](int axis) { return static_cast<std::uint64_t>(cube[axis] >> 2); };
    // The three-dimensional kin of the golden ratio, which spread a lattice evenly.
    const std::uint64_t hash = block(0) * 0xd1b54a32d192ed03 + block(1) * 0xabc98388fb8fac03 +
                               block(2) * 0x8cb92ba72f3d8dd7;
    return home_slot(hash, block_places) + (cube[0] & 3) + 4 * (cube[1] & 3) + 16 * (cube[2] & 3);
  }
  static constexpr Id bucket_count(Id block_places) { return block_places + 63; }

 private:
  /// Never falls as x rises.
  SLUICE_FUNCTION Id layer_of(double x) const {
    if (std::abs(x) > coarse_from_) [[unlikely]]
      return far_layer_of(x);
    return near_layer_of(x);
  }

  SLUICE_FUNCTION Id near_layer_of(double x) const {
    // The shift keeps round coordinates, such as a plane at z = 0, off the cubes' faces.
    return static_cast<Id>(std::floor(x * cubes_per_unit_ + 0.381966));
  }

  /// Where doubles lie further apart than cubes, each gets the next layer.
  SLUICE_FUNCTION Id far_layer_of(double x) const {
    const Id steps = std::bit_cast<Id>(std::abs(x)) - std::bit_cast<Id>(coarse_from_);
    return x < 0 ? near_layer_of(-coarse_from_) - steps : near_layer_of(coarse_from_) + steps;
  }

  double cubes_per_unit_;
  double coarse_from_;
};

}  // namespace sluice
