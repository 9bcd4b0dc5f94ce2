#include <sluice/filters/common/cell_nodes.hpp>
#include <sluice/filters/common/faces.hpp>
#include <sluice/filters/surface/patches.hpp>

#include <algorithm>
#include <map>
#include <numeric>

namespace sluice {
namespace {

using Nodes = std::vector<int>;

/// A curved 2D cell whose nodes are the `numbers` of the cell that it is a face of.
Subdivision triangles_of(const CellLayout& face, const Nodes& numbers) {
  Subdivision patch;
  const auto add = [&](int a, int b, int c) {
    patch.pieces.push_back({CellType::triangle, {numbers[a], numbers[b], numbers[c]}});
  };
  if (face.type == CellType::quadratic_quad) {
    for (int corner = 0; corner < 4; ++corner) add(corner, 4 + corner, 4 + (corner + 3) % 4);
    add(4, 5, 6);
    add(4, 6, 7);
    return patch;
  }
  for (const auto& [type, nodes] : subdivide(face).pieces) {
    add(nodes[0], nodes[1], nodes[2]);
    if (type == CellType::quad) add(nodes[0], nodes[2], nodes[3]);
  }
  return patch;
}

Subdivision lattice_face(const CellLayout& cell, const std::vector<LatticeNode>& nodes,
                         const Nodes& corners) {
  const LatticeNode origin = nodes[corners.front()];
  const LatticeNode along = nodes[corners[1]];
  const LatticeNode across = nodes[corners.back()];
  const std::array degrees{steps_between(origin, along), steps_between(origin, across), 1};
  const bool is_triangle = corners.size() == 3;

  std::map<LatticeNode, int> number_of;
  for (int number = 0; number < cell.size; ++number) number_of[nodes[number]] = number;
  Nodes numbers;
  bool lacks_centre = false;
  for (const LatticeNode& at :
       is_triangle ? triangle_nodes(degrees[0]) : quad_nodes(degrees[0], degrees[1])) {
    const auto found = number_of.find(origin + step_toward(origin, along) * at.i +
                                      step_toward(origin, across) * at.j);
    lacks_centre |= found == number_of.end();
    if (found != number_of.end()) numbers.push_back(found->second);
  }
  const CellType type = is_triangle    ? CellType::lagrange_triangle
                        : lacks_centre ? CellType::quadratic_quad
                                       : CellType::lagrange_quad;
  return triangles_of({type, static_cast<int>(numbers.size()), degrees}, numbers);
}

/// The ring may run either way round.
Subdivision centred_face(const CentredFace& face, const Nodes& corners) {
  const Nodes ring(face.begin() + 1, face.end());
  const auto place = [&](int corner) { return std::ranges::find(ring, corner) - ring.begin(); };
  Nodes numbers = corners;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const auto from = place(corners[i]);
    const auto to = place(corners[(i + 1) % corners.size()]);
    numbers.push_back(ring[((from + 2) % std::ssize(ring) == to ? from : to) + 1]);
  }
  numbers.push_back(face.front());
  const CellType type =
      corners.size() == 3 ? CellType::biquadratic_triangle : CellType::biquadratic_quad;
  return triangles_of({type, static_cast<int>(numbers.size())}, numbers);
}

Subdivision face_patch(const CellLayout& cell, const Nodes& corners) {
  for (const CentredFace& face : centred_faces(cell)) {
    const auto is_in_face = [&](int corner) { return std::ranges::count(face, corner) > 0; };
    if (std::ranges::all_of(corners, is_in_face)) return centred_face(face, corners);
  }
  if (const auto lattice = lattice_of(cell)) return lattice_face(cell, lattice->nodes, corners);
  const std::size_t size = corners.size();
  return {{{size == 3   ? CellType::triangle
            : size == 4 ? CellType::quad
                        : CellType::polygon,
            corners}}};
}

Subdivision whole_patch(const CellLayout& cell) {
  Nodes nodes(cell.size);
  std::iota(nodes.begin(), nodes.end(), 0);
  if (cell.type == CellType::empty) return {};
  if (cell.type == CellType::pixel) return {{{CellType::quad, {0, 1, 3, 2}}}};
  if (cell.type < CellType::quadratic_edge) return {{{cell.type, nodes}}};
  if (info_of(cell.type).dimension == 1) return subdivide(cell);
  if (cell.type != CellType::quadratic_polygon) return triangles_of(cell, nodes);
  for (int& node : nodes) node = node / 2 + node % 2 * (cell.size / 2);
  return {{{CellType::polygon, nodes}}};
}

}  // namespace

std::array<Subdivision, patches_per_layout> patches_of(const CellLayout& layout) {
  if (info_of(layout.type).dimension < 3) return {whole_patch(layout)};
  std::array<Subdivision, patches_per_layout> patches;
  std::ranges::transform(sides_of(layout.type), patches.begin(),
                         [&](const Nodes& corners) { return face_patch(layout, corners); });
  return patches;
}

}  // namespace sluice
