#pragma once

#include <array>
#include <vector>

namespace sluice {

/// A node's place in a higher-order cell, in steps from the first corner along each axis.
struct LatticeNode {
  int i = 0;
  int j = 0;
  int k = 0;

  LatticeNode operator+(const LatticeNode& b) const { return {i + b.i, j + b.j, k + b.k}; }
  LatticeNode operator-(const LatticeNode& b) const { return {i - b.i, j - b.j, k - b.k}; }
  LatticeNode operator*(int factor) const { return {i * factor, j * factor, k * factor}; }
  LatticeNode operator/(int divisor) const { return {i / divisor, j / divisor, k / divisor}; }
  auto operator<=>(const LatticeNode&) const = default;
};

/// The number of steps along a line of the lattice, and one such step.
int steps_between(LatticeNode from, LatticeNode to);
LatticeNode step_toward(LatticeNode from, LatticeNode to);

// The nodes of Lagrange cells in VTK's order: corners, then the insides of edges, of faces and of
// the body. Quadratic cells have the same order, though some stop before the last faces.

std::vector<LatticeNode> curve_nodes(int degree);
std::vector<LatticeNode> triangle_nodes(int degree);
std::vector<LatticeNode> quad_nodes(int degree_i, int degree_j);
std::vector<LatticeNode> tetrahedron_nodes(int degree);
std::vector<LatticeNode> hexahedron_nodes(int degree_i, int degree_j, int degree_k);
std::vector<LatticeNode> wedge_nodes(int degree, int degree_k);

}  // namespace sluice
