#include <sluice/filters/common/node_lattice.hpp>

#include <algorithm>
#include <cstdlib>

namespace sluice {
namespace {

using Nodes = std::vector<LatticeNode>;

void add_inside_of_edge(Nodes& nodes, LatticeNode from, LatticeNode to) {
  for (int step = 1; step < steps_between(from, to); ++step)
    nodes.push_back(from + step_toward(from, to) * step);
}

/// Rows from `origin` toward `along`, one after another toward `across`.
void add_inside_of_rectangle(Nodes& nodes, LatticeNode origin, LatticeNode along,
                             LatticeNode across) {
  for (int row = 1; row < steps_between(origin, across); ++row) {
    const LatticeNode shift = step_toward(origin, across) * row;
    add_inside_of_edge(nodes, origin + shift, along + shift);
  }
}

/// Rows from the side (a, c) to the side (b, c).
void add_rows_inside_triangle(Nodes& nodes, LatticeNode a, LatticeNode b, LatticeNode c) {
  for (int row = 1; row < steps_between(a, c); ++row) {
    add_inside_of_edge(nodes, a + step_toward(a, c) * row, b + step_toward(b, c) * row);
  }
}

void add_triangle(Nodes& nodes, LatticeNode a, LatticeNode b, LatticeNode c);

/// The inside of a simplex is a smaller one, which is numbered in the same way.
void add_inside_of_triangle(Nodes& nodes, LatticeNode a, LatticeNode b, LatticeNode c) {
  if (steps_between(a, b) < 3) return;
  const auto inward = [](LatticeNode corner, LatticeNode p, LatticeNode q) {
    return corner + step_toward(corner, p) + step_toward(corner, q);
  };
  add_triangle(nodes, inward(a, b, c), inward(b, c, a), inward(c, a, b));
}

void add_triangle(Nodes& nodes, LatticeNode a, LatticeNode b, LatticeNode c) {
  nodes.push_back(a);
  if (a == b) return;
  nodes.insert(nodes.end(), {b, c});
  add_inside_of_edge(nodes, a, b);
  add_inside_of_edge(nodes, b, c);
  add_inside_of_edge(nodes, c, a);
  add_inside_of_triangle(nodes, a, b, c);
}

/// The edges of a quad all run in the directions of the axes, not around it.
void add_edges_of_quad(Nodes& nodes, int first_corner) {
  for (const auto& [from, to] : {std::pair{0, 1}, {1, 2}, {3, 2}, {0, 3}}) {
    add_inside_of_edge(nodes, nodes[first_corner + from], nodes[first_corner + to]);
  }
}

}  // namespace

int steps_between(LatticeNode from, LatticeNode to) {
  const LatticeNode gap = to - from;
  return std::max({std::abs(gap.i), std::abs(gap.j), std::abs(gap.k)});
}

LatticeNode step_toward(LatticeNode from, LatticeNode to) {
  return (to - from) / std::max(steps_between(from, to), 1);
}

Nodes curve_nodes(int degree) {
  Nodes nodes{{0}, {degree}};
  add_inside_of_edge(nodes, nodes[0], nodes[1]);
  return nodes;
}

Nodes triangle_nodes(int degree) {
  Nodes nodes;
  add_triangle(nodes, {0, 0}, {degree, 0}, {0, degree});
  return nodes;
}

Nodes quad_nodes(int degree_i, int degree_j) {
  Nodes nodes{{0, 0}, {degree_i, 0}, {degree_i, degree_j}, {0, degree_j}};
  add_edges_of_quad(nodes, 0);
  add_inside_of_rectangle(nodes, nodes[0], nodes[1], nodes[3]);
  return nodes;
}

Nodes tetrahedron_nodes(int degree) {
  if (degree == 0) return {LatticeNode{}};
  Nodes nodes{{0, 0, 0}, {degree, 0, 0}, {0, degree, 0}, {0, 0, degree}};
  for (const auto& [from, to] : {std::pair{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}}) {
    add_inside_of_edge(nodes, nodes[from], nodes[to]);
  }
  for (const auto& [a, b, c] : {std::array{0, 1, 3}, {2, 3, 1}, {0, 3, 2}, {0, 2, 1}}) {
    add_inside_of_triangle(nodes, nodes[a], nodes[b], nodes[c]);
  }
  if (degree >= 4) {
    for (const LatticeNode& inner : tetrahedron_nodes(degree - 4))
      nodes.push_back(inner + LatticeNode{1, 1, 1});
  }
  return nodes;
}

Nodes hexahedron_nodes(int degree_i, int degree_j, int degree_k) {
  Nodes nodes{{0, 0}, {degree_i, 0}, {degree_i, degree_j}, {0, degree_j}};
  for (int corner = 0; corner < 4; ++corner)
    nodes.push_back(nodes[corner] + LatticeNode{0, 0, degree_k});
  add_edges_of_quad(nodes, 0);
  add_edges_of_quad(nodes, 4);
  for (int corner = 0; corner < 4; ++corner)
    add_inside_of_edge(nodes, nodes[corner], nodes[corner + 4]);
  for (const auto& [origin, along, across] :
       {std::array{0, 3, 4}, {1, 2, 5}, {0, 1, 4}, {3, 2, 7}, {0, 1, 3}, {4, 5, 7}}) {
    add_inside_of_rectangle(nodes, nodes[origin], nodes[along], nodes[across]);
  }
  for (int k = 1; k < degree_k; ++k)
    add_inside_of_rectangle(nodes, {0, 0, k}, {degree_i, 0, k}, {0, degree_j, k});
  return nodes;
}

Nodes wedge_nodes(int degree, int degree_k) {
  Nodes nodes{{0, 0}, {degree, 0}, {0, degree}};
  for (int corner = 0; corner < 3; ++corner)
    nodes.push_back(nodes[corner] + LatticeNode{0, 0, degree_k});
  for (const auto& [from, to] :
       {std::pair{0, 1}, {1, 2}, {2, 0}, {3, 4}, {4, 5}, {5, 3}, {0, 3}, {1, 4}, {2, 5}}) {
    add_inside_of_edge(nodes, nodes[from], nodes[to]);
  }
  const auto add_layer = [&](int k) {
    add_rows_inside_triangle(nodes, {0, 0, k}, {degree, 0, k}, {0, degree, k});
  };
  add_layer(0);
  add_layer(degree_k);
  for (int side = 0; side < 3; ++side) {
    add_inside_of_rectangle(nodes, nodes[side], nodes[(side + 1) % 3], nodes[side + 3]);
  }
  for (int k = 1; k < degree_k; ++k) add_layer(k);
  return nodes;
}

}  // namespace sluice
