#include <sluice/data/cell_shape.hpp>

#include <cmath>
#include <map>
#include <numbers>

namespace sluice {
namespace {

CellShape regular_polygon(int sides) {
  CellShape shape{.faces = {{}}};
  for (int corner = 0; corner < sides; ++corner) {
    const double angle = 2 * std::numbers::pi * corner / sides;
    shape.corners.push_back({std::cos(angle), std::sin(angle), 0});
    shape.faces[0].push_back(corner);
  }
  return shape;
}

/// A polygon that faces down, to build a solid on.
CellShape base(int sides) {
  CellShape shape = regular_polygon(sides);
  shape.faces[0] = {shape.faces[0].rbegin(), shape.faces[0].rend()};
  return shape;
}

CellShape cone(int sides) {
  CellShape shape = base(sides);
  shape.corners.push_back({0, 0, 1});
  for (int side = 0; side < sides; ++side) shape.faces.push_back({side, (side + 1) % sides, sides});
  return shape;
}

CellShape prism(int sides) {
  CellShape shape = base(sides);
  std::vector<int> top;
  for (int side = 0; side < sides; ++side) {
    const int next = (side + 1) % sides;
    shape.corners.push_back({shape.corners[side][0], shape.corners[side][1], std::numbers::sqrt2});
    shape.faces.push_back({side, next, sides + next, sides + side});
    top.push_back(sides + side);
  }
  shape.faces.push_back(top);
  return shape;
}

/// Pixels and voxels count their corners row by row, where quads and hexahedra go around.
CellShape in_row_order(CellShape shape) {
  for (std::size_t corner = 2; corner < shape.corners.size(); corner += 4) {
    std::swap(shape.corners[corner], shape.corners[corner + 1]);
  }
  for (std::vector<int>& face : shape.faces) {
    for (int& corner : face) corner ^= corner >> 1 & 1;
  }
  return shape;
}

}  // namespace

const CellShape* shape_of(CellType type) {
  static const std::map<CellType, CellShape> shapes{
      {CellType::vertex, {.corners = {{0, 0, 0}}}},
      {CellType::line, {.corners = {{0, 0, 0}, {1, 0, 0}}}},
      {CellType::triangle, regular_polygon(3)},
      {CellType::quad, regular_polygon(4)},
      {CellType::pixel, in_row_order(regular_polygon(4))},
      {CellType::tetrahedron, cone(3)},
      {CellType::pyramid, cone(4)},
      {CellType::wedge, prism(3)},
      {CellType::hexahedron, prism(4)},
      {CellType::voxel, in_row_order(prism(4))},
      {CellType::pentagonal_prism, prism(5)},
      {CellType::hexagonal_prism, prism(6)}};
  const auto found = shapes.find(type);
  return found == shapes.end() ? nullptr : &found->second;
}

}  // namespace sluice
