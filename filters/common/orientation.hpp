#pragma once

#include <sluice/data/cell_type.hpp>
#include <sluice/filters/common/vector.hpp>

namespace sluice {

/// The linear cell over a curved 3D cell's corners, which are its first points. Any other type
/// stays as it is.
SLUICE_FUNCTION constexpr CellType linear_solid_of(CellType type) {
  switch (type) {
    case CellType::quadratic_tetrahedron:
    case CellType::lagrange_tetrahedron:
    case CellType::bezier_tetrahedron:
      return CellType::tetrahedron;
    case CellType::quadratic_hexahedron:
    case CellType::biquadratic_quadratic_hexahedron:
    case CellType::triquadratic_hexahedron:
    case CellType::lagrange_hexahedron:
    case CellType::bezier_hexahedron:
      return CellType::hexahedron;
    case CellType::quadratic_wedge:
    case CellType::quadratic_linear_wedge:
    case CellType::biquadratic_quadratic_wedge:
    case CellType::lagrange_wedge:
    case CellType::bezier_wedge:
      return CellType::wedge;
    case CellType::quadratic_pyramid:
    case CellType::triquadratic_pyramid:
    case CellType::lagrange_pyramid:
    case CellType::bezier_pyramid:
      return CellType::pyramid;
    default:
      return type;
  }
}

/// Whether a 3D cell that has a CellShape is the mirror image of that shape, with its corners at
/// `position(corner)`. It is judged by the section halfway up, so a cell may name a point twice.
template <class Position>
SLUICE_FUNCTION bool is_inside_out(CellType type, const Position& position) {
  const Vector origin = position(0);
  if (type == CellType::tetrahedron || type == CellType::voxel) {
    const Vector up = position(type == CellType::voxel ? 4 : 3) - origin;
    return dot(position(1) - origin, cross(position(2) - origin, up)) < 0;
  }
  const int sides = type == CellType::wedge              ? 3
                    : type == CellType::pentagonal_prism ? 5
                    : type == CellType::hexagonal_prism  ? 6
                                                         : 4;
  Vector up;
  Vector area;
  Vector first;
  Vector previous;
  for (int side = 0; side < sides; ++side) {
    const Vector bottom = position(side) - origin;
    const Vector top = position(type == CellType::pyramid ? sides : sides + side) - origin;
    up = up + (top - bottom);
    if (side == 0) first = bottom + top;
    const Vector middle = bottom + top - first;
    area = area + cross(previous, middle);
    previous = middle;
  }
  return dot(area, up) < 0;
}

}  // namespace sluice
