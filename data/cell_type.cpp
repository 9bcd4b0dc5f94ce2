#include <sluice/algorithms/error.hpp>
#include <sluice/data/cell_type.hpp>

#include <array>
#include <string>

namespace sluice {
namespace {

constexpr bool or_more = true;

constexpr auto cell_types = std::to_array<CellTypeInfo>({
    {CellType::empty, "empty", 0, 0},
    {CellType::vertex, "vertex", 0, 1},
    {CellType::poly_vertex, "poly vertex", 0, 1, or_more},
    {CellType::line, "line", 1, 2},
    {CellType::polyline, "polyline", 1, 2, or_more},
    {CellType::triangle, "triangle", 2, 3},
    {CellType::triangle_strip, "triangle strip", 2, 3, or_more},
    {CellType::polygon, "polygon", 2, 3, or_more},
    {CellType::pixel, "pixel", 2, 4},
    {CellType::quad, "quad", 2, 4},
    {CellType::tetrahedron, "tetrahedron", 3, 4},
    {CellType::voxel, "voxel", 3, 8},
    {CellType::hexahedron, "hexahedron", 3, 8},
    {CellType::wedge, "wedge", 3, 6},
    {CellType::pyramid, "pyramid", 3, 5},
    {CellType::pentagonal_prism, "pentagonal prism", 3, 10},
    {CellType::hexagonal_prism, "hexagonal prism", 3, 12},
    {CellType::quadratic_edge, "quadratic edge", 1, 3},
    {CellType::quadratic_triangle, "quadratic triangle", 2, 6},
    {CellType::quadratic_quad, "quadratic quad", 2, 8},
    {CellType::quadratic_tetrahedron, "quadratic tetrahedron", 3, 10},
    {CellType::quadratic_hexahedron, "quadratic hexahedron", 3, 20},
    {CellType::quadratic_wedge, "quadratic wedge", 3, 15},
    {CellType::quadratic_pyramid, "quadratic pyramid", 3, 13},
    {CellType::biquadratic_quad, "biquadratic quad", 2, 9},
    {CellType::triquadratic_hexahedron, "triquadratic hexahedron", 3, 27},
    {CellType::quadratic_linear_quad, "quadratic linear quad", 2, 6},
    {CellType::quadratic_linear_wedge, "quadratic linear wedge", 3, 12},
    {CellType::biquadratic_quadratic_wedge, "biquadratic quadratic wedge", 3, 18},
    {CellType::biquadratic_quadratic_hexahedron, "biquadratic quadratic hexahedron", 3, 24},
    {CellType::biquadratic_triangle, "biquadratic triangle", 2, 7},
    {CellType::cubic_line, "cubic line", 1, 4},
    {CellType::quadratic_polygon, "quadratic polygon", 2, 6, or_more},
    {CellType::triquadratic_pyramid, "triquadratic pyramid", 3, 19},
    {CellType::convex_point_set, "convex point set", 3, 4, or_more},
    {CellType::polyhedron, "polyhedron", 3, 4, or_more},
    {CellType::lagrange_curve, "Lagrange curve", 1, 2, or_more},
    {CellType::lagrange_triangle, "Lagrange triangle", 2, 3, or_more},
    {CellType::lagrange_quad, "Lagrange quad", 2, 4, or_more},
    {CellType::lagrange_tetrahedron, "Lagrange tetrahedron", 3, 4, or_more},
    {CellType::lagrange_hexahedron, "Lagrange hexahedron", 3, 8, or_more},
    {CellType::lagrange_wedge, "Lagrange wedge", 3, 6, or_more},
    {CellType::lagrange_pyramid, "Lagrange pyramid", 3, 5, or_more},
    {CellType::bezier_curve, "Bezier curve", 1, 2, or_more},
    {CellType::bezier_triangle, "Bezier triangle", 2, 3, or_more},
    {CellType::bezier_quad, "Bezier quad", 2, 4, or_more},
    {CellType::bezier_tetrahedron, "Bezier tetrahedron", 3, 4, or_more},
    {CellType::bezier_hexahedron, "Bezier hexahedron", 3, 8, or_more},
    {CellType::bezier_wedge, "Bezier wedge", 3, 6, or_more},
    {CellType::bezier_pyramid, "Bezier pyramid", 3, 5, or_more},
});

constexpr auto by_number = [] {
  std::array<const CellTypeInfo*, 256> table{};
  for (const CellTypeInfo& info : cell_types) table[static_cast<int>(info.type)] = &info;
  return table;
}();

}  // namespace

const CellTypeInfo* find_cell_type(int number) {
  return number >= 0 && number < std::ssize(by_number) ? by_number[number] : nullptr;
}

const CellTypeInfo& info_of(CellType type) {
  const int number = static_cast<int>(type);
  if (const CellTypeInfo* info = find_cell_type(number)) return *info;
  throw Error("no cell type has the number " + std::to_string(number));
}

}  // namespace sluice
