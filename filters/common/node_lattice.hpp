#pragma once

#include <array>
#include <vector>

namespace sluice {

/// A node's place in a higher-order cell, in steps from the first corner along each axis.
struct Node {
  int i = 0;
  int j = 0;
  int k = 0;

  Node operator+(const Node& b) const { return {i + b.i, j + b.j, k + b.k}; }
  Node operator-(const Node& b) const { return {i - b.i, j - b.j, k - b.k}; }
  Node operator*(int factor) const { return {i * factor, j * factor, k * factor}; }
  Node operator/(int divisor) const { return {i / divisor, j / divisor, k / divisor}; }
  auto operator<=>(const Node&) const = default;
};

/// The number of steps along a line of the lattice, and one such step.
int steps_between(Node from, Node to);
Node step_toward(Node from, Node to);

// The nodes of Lagrange cells in VTK's order: corners, then the insides of edges, of faces and of
// the body. Quadratic cells have the same order, though some stop before the last faces.

std::vector<Node> curve_nodes(int degree);
std::vector<Node> triangle_nodes(int degree);
std::vector<Node> quad_nodes(int degree_i, int degree_j);
std::vector<Node> tetrahedron_nodes(int degree);
std::vector<Node> hexahedron_nodes(int degree_i, int degree_j, int degree_k);
std::vector<Node> wedge_nodes(int degree, int degree_k);

}  // namespace sluice
