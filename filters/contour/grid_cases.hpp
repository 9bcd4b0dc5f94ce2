#pragma once

#include <sluice/algorithms/array.hpp>

#include <array>

namespace sluice {

/// The places in a grid cell where a contour can have a point.
///
/// A row of cells has eight lanes of edges: four along the row, two across it and two upward. Each
/// lane's points are numbered in order, so a walk along the row needs only a counter for each.
namespace site {
inline constexpr int lanes = 8;
SLUICE_FUNCTION constexpr int axis_of(int lane) {
  return lane < 4 ? 0 : lane / 2 - 1;
}
/// The row of CornerBits in which a lane's edges begin.
SLUICE_FUNCTION constexpr int row_of(int lane) {
  return lane < 4 ? lane : lane < 6 ? 2 * (lane - 4) : lane - 6;
}
/// Lanes 4 to 7 have a second edge, at the cell's far end, whose site is the lane's number plus
/// this.
inline constexpr int far_shift = 4;
/// Corner c, when its sample ties with the isovalue, is site `first_corner + c`.
inline constexpr int first_corner = 12;
inline constexpr int count = 20;
}  // namespace site

/// What a grid cell in one state adds to the contour.
struct alignas(64) GridCase {
  /// 1 for each lane whose near edge has a point.
  std::array<int, site::lanes> advances;
  /// The corners of its triangles, lines or vertex, without those that ties collapse.
  std::array<std::uint8_t, 15> sites;
  std::uint8_t count;
  /// A bit for each tied corner that is among the sites.
  std::uint8_t used_ties;
};

/// The cases of a grid's cells. Each corner is below the isovalue, above it, or tied with it.
struct GridCases {
  static constexpr unsigned states_without_ties = 256;
  static constexpr unsigned states = states_without_ties + 6561;  // 3^8

  struct View {
    /// By state, and then the same again for cells that are inside out.
    const GridCase* cases;
    /// A mask of corners, read as the digits of a number in base 3.
    const std::uint16_t* in_base_3;

    /// Tied corners count as high. With no ties, the state is the mask of high corners.
    SLUICE_FUNCTION unsigned state(unsigned high, unsigned tied) const {
      const unsigned with_ties = states_without_ties + in_base_3[high | tied] + in_base_3[tied];
      return tied == 0 ? high : with_ties;
    }
  };

  Array<GridCase> cases;
  Array<std::uint16_t> in_base_3;

  View read(const Device& device) const { return {cases.read(device), in_base_3.read(device)}; }
};

/// For a lattice of 1, 2 or 3 dimensions. Corners that it lacks repeat those that it has.
const GridCases& grid_cases(int dimension);

}  // namespace sluice
