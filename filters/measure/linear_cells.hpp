#pragma once

// The sizes of cells with straight edges. Each function also hands the tally the cell's points,
// weighted so that their sum is the integral of the field as the cell interpolates it.

#include <sluice/data/worklets/for_each_cell.hpp>
#include <sluice/filters/common/vector.hpp>
#include <sluice/filters/measure/tally.hpp>

namespace sluice::measuring {

SLUICE_FUNCTION double length_of(const Vector& vector) {
  return std::sqrt(dot(vector, vector));
}

SLUICE_FUNCTION CellSize triangle(Id a, Id b, Id c, const PointReader& points, const Tally& tally) {
  const Vector origin = points[a];
  const Vector normal = cross(points[b] - origin, points[c] - origin);
  const double area = length_of(normal) / 2;
  const double share = area * (1.0 / 3);
  tally.add_points<3>(2, {{a, b, c}, {share, share, share}});
  return {2, area, dot(origin, normal) * (1.0 / 6)};
}

SLUICE_FUNCTION CellSize tetrahedron(const Cell& cell, const PointReader& points,
                                     const Tally& tally) {
  const std::array<Id, 4> ids{cell[0], cell[1], cell[2], cell[3]};
  const Vector origin = points[ids[0]];
  const Vector base = cross(points[ids[1]] - origin, points[ids[2]] - origin);
  const double volume = std::abs(dot(base, points[ids[3]] - origin)) * (1.0 / 6);
  const double share = volume / 4;
  tally.add_points<4>(3, {ids, {share, share, share, share}});
  return {3, volume};
}

/// Triangles around the mean of the corners. Where a polygon is concave, some count as negative.
/// Calls `share(corner, weight)` twice for each corner.
template <class Position, class Share>
SLUICE_FUNCTION CellSize fan(Id size, const Position& position, const Share& share) {
  if (size == 0) return {2};
  const Vector origin = position(0);
  Vector centre;
  Vector normal;
  Vector previous;
  for (Id n = 1; n < size; ++n) {
    const Vector current = position(n) - origin;
    centre = centre + current;
    normal = normal + cross(previous, current);
    previous = current;
  }
  centre = centre * (1 / static_cast<double>(size));

  const auto area_between = [&](const Vector& from, const Vector& to) {
    const Vector own = cross(from - centre, to - centre);
    return length_of(own) * (dot(own, normal) < 0 ? -0.5 : 0.5);
  };
  const double last = area_between(previous, {});
  double area = 0;
  double before = last;
  previous = {};
  for (Id n = 0; n < size; ++n) {
    const Vector next = n + 1 < size ? position(n + 1) - origin : Vector{};
    const double after = n + 1 < size ? area_between(previous, next) : last;
    share(n, (before + after) * (1.0 / 3));
    area += after;
    before = after;
    previous = next;
  }
  for (Id n = 0; n < size; ++n) share(n, area / static_cast<double>(3 * size));
  return {2, area, dot(origin + centre, normal) * (1.0 / 6)};
}

SLUICE_FUNCTION CellSize quad(const Cell& cell, const PointReader& points, const Tally& tally) {
  const Id by_rows = cell.type() == CellType::pixel ? 1 : 0;
  Shares<4> shares{{cell[0], cell[1], cell[2 + by_rows], cell[3 - by_rows]}, {}};
  const CellSize size = fan(
      4, [&](Id n) SLUICE_INLINED { return points[shares.ids[n]]; },
      [&](Id n, double weight) SLUICE_INLINED { shares.weights[n] += weight; });
  tally.add_points(2, shares);
  return size;
}

/// From the values at the two ends of an interval to those at its two Gauss points. It is its own
/// transpose, so it also takes weights from the Gauss points to the ends.
template <class T>
SLUICE_FUNCTION void blend(T& low, T& high) {
  const T shift = (high - low) * 0.21132486540518712;
  low = low + shift;
  high = high - shift;
}

/// Blends the values whose indices differ in the bit `step`.
template <class T, std::size_t Size>
SLUICE_FUNCTION void blend_along(std::array<T, Size>& values, int step) {
  for (int pair = 0; pair < int{Size} / 2; ++pair) {
    const int low = pair / step * 2 * step + pair % step;
    blend(values[low], values[low + step]);
  }
}

/// The signed volume that each corner of a trilinear cell stands for. The corners are in a voxel's
/// order. Two Gauss points along each axis make it exact, for twisted faces too.
SLUICE_FUNCTION std::array<double, 8> corner_volumes(const std::array<Vector, 8>& corners) {
  std::array<Vector, 4> x;
  std::array<Vector, 4> y;
  std::array<Vector, 4> z;
  for (int n = 0; n < 4; ++n) {
    x[n] = corners[2 * n + 1] - corners[2 * n];
    y[n] = corners[n + (n & 2) + 2] - corners[n + (n & 2)];
    z[n] = corners[n + 4] - corners[n];
  }
  std::array<double, 8> volumes;
  for (int step = 1; step <= 2; ++step) {
    blend_along(x, step);
    blend_along(y, step);
    blend_along(z, step);
  }
  for (int n = 0; n < 8; ++n)
    volumes[n] = dot(x[n >> 1], cross(y[(n & 1) | (n >> 1 & 2)], z[n & 3])) / 8;
  for (int axis = 0; axis < 3; ++axis) blend_along(volumes, 1 << axis);
  return volumes;
}

SLUICE_FUNCTION std::array<Vector, 8> positions_of(const std::array<Id, 8>& ids,
                                                   const PointReader& points) {
  return {points[ids[0]], points[ids[1]], points[ids[2]], points[ids[3]],
          points[ids[4]], points[ids[5]], points[ids[6]], points[ids[7]]};
}

/// A hexahedron whose corners, in a voxel's order, are the cell's points that the hexadecimal
/// digits of `corners` name, from the right. Wedges and pyramids name some more than once.
SLUICE_FUNCTION CellSize trilinear(const Cell& cell, std::uint32_t corners,
                                   const PointReader& points, const Tally& tally) {
  Shares<8> shares;
  for (int n = 0; n < 8; ++n) shares.ids[n] = cell[corners >> 4 * n & 15];
  const std::array<Vector, 8> at = positions_of(shares.ids, points);
  const auto edge = [&](int from, int to) SLUICE_INLINED { return at[to] - at[from]; };
  const auto same = [](const Vector& a, const Vector& b)
                        SLUICE_INLINED { return a.x == b.x && a.y == b.y && a.z == b.z; };
  const Vector x = edge(0, 1);
  const Vector y = edge(0, 2);
  double volume = std::abs(dot(x, cross(y, edge(0, 4))));
  // In a parallelepiped all corners are alike.
  if (same(x, edge(2, 3)) && same(y, edge(4, 6)) && same(x, edge(4, 5)) && same(x, edge(6, 7))) {
    for (double& weight : shares.weights) weight = volume / 8;
  } else {
    const std::array<double, 8> volumes = corner_volumes(at);
    volume = 0;
    for (const double part : volumes) volume += part;
    for (int n = 0; n < 8; ++n) shares.weights[n] = volume < 0 ? -volumes[n] : volumes[n];
    volume = std::abs(volume);
  }
  tally.add_points(3, shares);
  return {3, volume};
}

/// Whether `plain_cell` measures this type.
SLUICE_FUNCTION bool is_plain(CellType type) {
  return type == CellType::triangle || (type >= CellType::pixel && type <= CellType::pyramid);
}

SLUICE_FUNCTION CellSize plain_cell(const Cell& cell, const PointReader& points,
                                    const Tally& tally) {
  const CellType type = cell.type();
  if (type == CellType::tetrahedron) return tetrahedron(cell, points, tally);
  if (type == CellType::triangle) return triangle(cell[0], cell[1], cell[2], points, tally);
  if (type <= CellType::quad) return quad(cell, points, tally);
  const std::uint32_t corners = type == CellType::voxel        ? 0x76543210
                                : type == CellType::hexahedron ? 0x67542310
                                : type == CellType::wedge      ? 0x55432210
                                                               : 0x44442310;
  return trilinear(cell, corners, points, tally);
}

SLUICE_FUNCTION CellSize polyline(const Cell& cell, const PointReader& points, const Tally& tally) {
  double length = 0;
  double before = 0;
  for (Id n = 0; n < cell.size(); ++n) {
    const double after = n + 1 < cell.size() ? length_of(points[cell[n + 1]] - points[cell[n]]) : 0;
    tally.add_point(1, cell[n], (before + after) / 2);
    length += after;
    before = after;
  }
  return {1, length};
}

SLUICE_FUNCTION CellSize strip(const Cell& cell, const PointReader& points, const Tally& tally) {
  CellSize size{2};
  for (Id n = 0; n + 2 < cell.size(); ++n)
    size.include(triangle(cell[n + (n & 1)], cell[n + 1 - (n & 1)], cell[n + 2], points, tally));
  return size;
}

/// A quadratic polygon is, as in VTK, the polygon through its corners and mid-edge nodes.
SLUICE_FUNCTION CellSize polygon(const Cell& cell, const PointReader& points, const Tally& tally) {
  const Id corners = cell.type() == CellType::quadratic_polygon ? cell.size() / 2 : 0;
  const auto id = [&](Id n) { return cell[corners > 0 ? n / 2 + (n & 1) * corners : n]; };
  return fan(
      corners > 0 ? 2 * corners : cell.size(), [&](Id n) { return points[id(n)]; },
      [&](Id n, double weight) { tally.add_point(2, id(n), weight); });
}

/// A pentagonal prism is a hexahedron and a wedge, and a hexagonal one two hexahedra.
SLUICE_FUNCTION CellSize prism(const Cell& cell, const PointReader& points, const Tally& tally) {
  const std::uint64_t halves =
      cell.type() == CellType::pentagonal_prism ? 0x99854430'78652310 : 0xab964530'89762310;
  CellSize size{3};
  for (int half = 0; half < 2; ++half)
    size.include(trilinear(cell, static_cast<std::uint32_t>(halves >> 32 * half), points, tally));
  return size;
}

}  // namespace sluice::measuring
