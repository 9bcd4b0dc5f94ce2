#include <sluice/algorithms/error.hpp>
#include <sluice/filters/common/cell_nodes.hpp>

#include <fmt/format.h>

namespace sluice {
namespace {

[[noreturn]] void refuse_size(const CellLayout& layout) {
  throw Error(fmt::format("a {} cannot have {} points{}", info_of(layout.type).name, layout.size,
                          layout.degrees[0] > 0 ? " at its degrees" : ""));
}

/// `lagrange_type` gives the form, and a degree of 0 is to be found from the number of points.
NodeLattice lattice_as(const CellLayout& layout, CellType lagrange_type,
                       std::array<int, 3> degrees) {
  const auto count_at = [&](const std::array<int, 3>& at) {
    const double i = at[0] + 1.0;
    switch (lagrange_type) {
      case CellType::lagrange_curve:
        return i;
      case CellType::lagrange_triangle:
        return i * (i + 1) / 2;
      case CellType::lagrange_quad:
        return i * (at[1] + 1.0);
      case CellType::lagrange_tetrahedron:
        return i * (i + 1) * (i + 2) / 6;
      case CellType::lagrange_wedge:
        return i * (i + 1) / 2 * (at[2] + 1.0);
      default:
        return i * (at[1] + 1.0) * (at[2] + 1.0);
    }
  };
  if (degrees[0] <= 0) {
    for (degrees = {1, 1, 1}; count_at(degrees) < layout.size;) degrees.fill(degrees[0] + 1);
  }
  if (layout.type == lagrange_type && count_at(degrees) != layout.size) refuse_size(layout);

  const auto [i, j, k] = degrees;
  switch (lagrange_type) {
    case CellType::lagrange_curve:
      return {lagrange_type, curve_nodes(i)};
    case CellType::lagrange_triangle:
      return {lagrange_type, triangle_nodes(i)};
    case CellType::lagrange_quad:
      return {lagrange_type, quad_nodes(i, j)};
    case CellType::lagrange_tetrahedron:
      return {lagrange_type, tetrahedron_nodes(i)};
    case CellType::lagrange_wedge:
      return {lagrange_type, wedge_nodes(i, k)};
    default:
      return {lagrange_type, hexahedron_nodes(i, j, k)};
  }
}

/// The apex stands over the first corner, so that every edge follows the lattice.
std::vector<LatticeNode> quadratic_pyramid_nodes() {
  return {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}, {0, 0, 2}, {1, 0, 0}, {2, 1, 0},
          {1, 2, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}, {1, 1, 0}};
}

}  // namespace

std::optional<NodeLattice> lattice_of(const CellLayout& layout) {
  using enum CellType;
  if (!centred_faces(layout).empty()) return std::nullopt;
  switch (layout.type) {
    case quadratic_edge:
    case cubic_line:
    case lagrange_curve:
      return lattice_as(layout, lagrange_curve, {});
    case quadratic_triangle:
    case lagrange_triangle:
      return lattice_as(layout, lagrange_triangle, {});
    case quadratic_tetrahedron:
    case lagrange_tetrahedron:
      return lattice_as(layout, lagrange_tetrahedron, {});
    case quadratic_quad:
    case biquadratic_quad:
      return lattice_as(layout, lagrange_quad, {2, 2});
    case quadratic_linear_quad:
      return lattice_as(layout, lagrange_quad, {2, 1});
    case quadratic_wedge:
    case biquadratic_quadratic_wedge:
      return lattice_as(layout, lagrange_wedge, {2, 2, 2});
    case quadratic_linear_wedge:
      return lattice_as(layout, lagrange_wedge, {2, 2, 1});
    case quadratic_hexahedron:
    case biquadratic_quadratic_hexahedron:
    case triquadratic_hexahedron:
      return lattice_as(layout, lagrange_hexahedron, {2, 2, 2});
    case lagrange_quad:
    case lagrange_wedge:
    case lagrange_hexahedron:
      return lattice_as(layout, layout.type, layout.degrees);
    case quadratic_pyramid:
      return NodeLattice{lagrange_pyramid, quadratic_pyramid_nodes()};
    default:
      return std::nullopt;
  }
}

std::vector<CentredFace> centred_faces(const CellLayout& layout) {
  using enum CellType;
  const auto [type, size, degrees, diagonal] = layout;
  if (type == biquadratic_triangle || (type == lagrange_triangle && size == 7))
    return {{6, 0, 3, 1, 4, 2, 5}};
  if (type == lagrange_tetrahedron && size == 15) {
    return {{10, 0, 4, 1, 5, 2, 6},
            {11, 0, 4, 1, 8, 3, 7},
            {12, 1, 5, 2, 9, 3, 8},
            {13, 2, 6, 0, 7, 3, 9}};
  }
  if (type == lagrange_wedge && size == 21 && degrees[2] <= 2) {
    return {{15, 0, 6, 1, 7, 2, 8},
            {16, 3, 9, 4, 10, 5, 11},
            {17, 0, 6, 1, 13, 4, 9, 3, 12},
            {18, 1, 7, 2, 14, 5, 10, 4, 13},
            {19, 2, 8, 0, 12, 3, 11, 5, 14}};
  }
  if (type == triquadratic_pyramid) {
    return {{13, 0, 5, 1, 6, 2, 7, 3, 8},
            {14, 0, 5, 1, 10, 4, 9},
            {15, 1, 6, 2, 11, 4, 10},
            {16, 2, 7, 3, 12, 4, 11},
            {17, 3, 8, 0, 9, 4, 12}};
  }
  return {};
}

}  // namespace sluice
