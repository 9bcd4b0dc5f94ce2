#pragma once

#include <sluice/algorithms/array.hpp>

#include <array>

namespace sluice {

/// A grid point can own four points of a contour: one on each edge that leads on from it along an
/// axis (kinds 0 to 2), and one at the point itself, when its sample equals the isovalue.
inline constexpr int site_kinds = 4;
inline constexpr int at_sample = 3;

/// A place in a grid cell where a contour can have a point.
struct Site {
  std::uint8_t code;

  static constexpr Site of(int corner, int kind) {
    return {static_cast<std::uint8_t>(corner | kind << 3)};
  }
  /// Whether its owner is the next point along the row, and in which row of CornerBits it is.
  SLUICE_FUNCTION int step() const { return code & 1; }
  SLUICE_FUNCTION int row() const { return code >> 1 & 3; }
  SLUICE_FUNCTION int kind() const { return code >> 3; }

  bool operator==(const Site&) const = default;
};

/// The triangles, lines or vertex of a grid cell in one state, without those that ties collapse.
struct alignas(16) GridCase {
  std::array<Site, 15> sites;
  std::uint8_t count;
};

/// The cases of a grid's cells. Each corner is below the isovalue, above it, or tied with it.
struct GridCases {
  struct View {
    const GridCase* cases;
    /// A mask of corners, read as the digits of a number in base 3.
    const std::uint16_t* in_base_3;

    /// Tied corners are among the high ones. The 256 states with no ties come first, and so lie
    /// together in the cache.
    SLUICE_FUNCTION unsigned state(unsigned high, unsigned tied) const {
      return tied == 0 ? high : 256U + in_base_3[high] + in_base_3[tied];
    }
  };

  Array<GridCase> cases;
  Array<std::uint16_t> in_base_3;

  View read(const Device& device) const { return {cases.read(device), in_base_3.read(device)}; }
};

/// For a lattice of 1, 2 or 3 dimensions. Corners that it lacks repeat those that it has.
const GridCases& grid_cases(int dimension);

}  // namespace sluice
