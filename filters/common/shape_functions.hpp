#pragma once

#include <sluice/filters/common/cell_nodes.hpp>

#include <functional>

namespace sluice {

/// A function's value at some place in a cell, and its derivatives along the cell's three axes.
struct Sloped {
  double value = 0;
  std::array<double, 3> slopes{};
};

/// The polynomials by which a curved cell interpolates its nodes' positions and values.
class ShapeFunctions {
 public:
  static constexpr int highest_degree = 10;

  /// Throws Error if no cell has that layout, or its degree is too high.
  explicit ShapeFunctions(const CellLayout& layout);

  /// The Lagrange type on whose unit cell they are defined. A pyramid is a collapsed hexahedron.
  CellType form() const { return lattice_.form; }
  int degree() const;

  /// One for each node.
  std::vector<Sloped> at(const std::array<double, 3>& place) const;

 private:
  using Place = std::array<Sloped, 3>;

  /// An extra node in a face or the body, with a function that is 0 at all nodes before it.
  struct Bubble {
    std::array<double, 3> node;
    std::function<Sloped(const Place&)> function;
  };

  void add_bubbles();
  std::vector<Sloped> on_lattice(const Place& place) const;
  std::vector<Sloped> with_bubbles(std::size_t count, const std::array<double, 3>& place) const;

  NodeLattice lattice_;
  std::array<int, 3> degrees_{};
  /// The last nodes of the lattice, which the cell lacks.
  std::vector<Subdivision::AddedNode> missing_;
  bool is_pyramid_;
  std::vector<Bubble> bubbles_;
};

}  // namespace sluice
