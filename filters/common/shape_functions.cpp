#include <sluice/algorithms/error.hpp>
#include <sluice/filters/common/shape_functions.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace sluice {
namespace {

using enum CellType;

Sloped operator+(Sloped a, const Sloped& b) {
  a.value += b.value;
  for (int axis = 0; axis < 3; ++axis) a.slopes[axis] += b.slopes[axis];
  return a;
}

Sloped operator*(const Sloped& a, const Sloped& b) {
  Sloped product{a.value * b.value};
  for (int axis = 0; axis < 3; ++axis)
    product.slopes[axis] = a.slopes[axis] * b.value + a.value * b.slopes[axis];
  return product;
}

Sloped operator*(const Sloped& a, double factor) {
  return a * Sloped{factor};
}

/// 1 - x
Sloped rest(const Sloped& x) {
  return Sloped{1} + x * -1;
}

/// Silvester's polynomials: the nth is 1 at x = n / degree, and 0 at the nodes before that. A
/// Lagrange function is their product over a cell's barycentric coordinates.
std::vector<Sloped> factors(const Sloped& x, int degree) {
  std::vector<Sloped> result{{1}};
  for (int n = 0; n < degree; ++n)
    result.push_back(result.back() * (x * degree + Sloped{-1.0 * n}) * (1.0 / (n + 1)));
  return result;
}

bool is_pyramid(const CellLayout& layout) {
  return layout.type == quadratic_pyramid || layout.type == triquadratic_pyramid;
}

/// The cell whose functions are the starting point. Others add nodes to it, or collapse it.
CellLayout base_of(const CellLayout& layout) {
  if (is_pyramid(layout)) return {quadratic_hexahedron, 20};
  switch (centred_faces(layout).size()) {
    case 1:
      return {quadratic_triangle, 6};
    case 4:
      return {quadratic_tetrahedron, 10};
    case 5:
      return {biquadratic_quadratic_wedge, 18};
    default:
      return layout;
  }
}

Sloped hump(const Sloped& x) {
  return x * rest(x);
}

/// From the 20 nodes of a hexahedron whose top is one point.
std::vector<Sloped> collapsed_to_pyramid(const std::vector<Sloped>& of_hexahedron,
                                         const std::array<Sloped, 3>& place) {
  constexpr std::array node_of{0, 1, 2, 3, 4, 4, 4, 4, 5, 6, 7, 8, 4, 4, 4, 4, 9, 10, 11, 12};
  std::vector<Sloped> result(13);
  for (std::size_t n = 0; n < node_of.size(); ++n)
    result[node_of[n]] = result[node_of[n]] + of_hexahedron[n];
  // This makes each side a quadratic triangle, as a tetrahedron beside it has.
  const std::array nearness{rest(place[1]), place[0], place[1], rest(place[0])};
  for (int edge = 0; edge < 4; ++edge) {
    const Sloped shift =
        hump(place[edge % 2]) * hump(place[2]) * nearness[edge] * rest(nearness[edge] * 2);
    result[5 + edge] = result[5 + edge] + shift * 4;
    for (const int corner : {edge, (edge + 1) % 4}) result[corner] = result[corner] + shift * -2;
  }
  return result;
}

}  // namespace

ShapeFunctions::ShapeFunctions(const CellLayout& layout)
    : lattice_(*lattice_of(base_of(layout))), is_pyramid_(is_pyramid(layout)) {
  for (const LatticeNode& node : lattice_.nodes) {
    degrees_ = {std::max(degrees_[0], node.i), std::max(degrees_[1], node.j),
                std::max(degrees_[2], node.k)};
  }
  if (degree() > highest_degree) {
    throw Error(fmt::format("a {} has the degree {}, and the limit is {}",
                            info_of(layout.type).name, degree(), highest_degree));
  }
  // A degree of 0 along some axes can give the right number of points, and still no cell.
  if (base_of(layout).type >= lagrange_curve && std::ssize(lattice_.nodes) != layout.size)
    throw Error(fmt::format("a {} has a degree below 1", info_of(layout.type).name));
  missing_ = subdivide(base_of(layout)).added;
  if (!centred_faces(layout).empty()) add_bubbles();
}

void ShapeFunctions::add_bubbles() {
  constexpr double third = 1.0 / 3;
  const auto in_triangle = [](const Place& p) { return p[0] * p[1] * rest(p[0] + p[1]); };
  if (form() == lagrange_triangle) {
    bubbles_ = {{{third, third, 0}, in_triangle}};
  } else if (form() == lagrange_tetrahedron) {
    const auto first = [](const Place& p) { return rest(p[0] + p[1] + p[2]); };
    bubbles_ = {
        {{third, third, 0}, [=](const Place& p) { return first(p) * p[0] * p[1]; }},
        {{third, 0, third}, [=](const Place& p) { return first(p) * p[0] * p[2]; }},
        {{third, third, third}, [](const Place& p) { return p[0] * p[1] * p[2]; }},
        {{0, third, third}, [=](const Place& p) { return first(p) * p[1] * p[2]; }},
        {{0.25, 0.25, 0.25}, [=](const Place& p) { return first(p) * p[0] * p[1] * p[2]; }}};
  } else if (form() == lagrange_wedge) {
    const auto at_ends = [=](const Place& p) { return in_triangle(p) * rest(p[2] * 2); };
    bubbles_ = {{{third, third, 0}, [=](const Place& p) { return at_ends(p) * rest(p[2]); }},
                {{third, third, 1}, [=](const Place& p) { return at_ends(p) * p[2]; }},
                {{third, third, 0.5}, [=](const Place& p) { return in_triangle(p) * hump(p[2]); }}};
  } else {
    const auto in_base = [=](const Place& p) { return hump(p[0]) * hump(p[1]) * rest(p[2]); };
    const auto up = [=](const Place& p) { return hump(p[2]) * rest(p[2]); };
    bubbles_ = {{{0.5, 0.5, 0}, [=](const Place& p) { return in_base(p) * rest(p[2]); }},
                {{0.5, 0, third}, [=](const Place& p) { return hump(p[0]) * rest(p[1]) * up(p); }},
                {{1, 0.5, third}, [=](const Place& p) { return hump(p[1]) * p[0] * up(p); }},
                {{0.5, 1, third}, [=](const Place& p) { return hump(p[0]) * p[1] * up(p); }},
                {{0, 0.5, third}, [=](const Place& p) { return hump(p[1]) * rest(p[0]) * up(p); }},
                {{0.5, 0.5, 0.25}, [=](const Place& p) { return in_base(p) * hump(p[2]); }}};
  }
}

int ShapeFunctions::degree() const {
  return bubbles_.empty() ? std::ranges::max(degrees_) : 4;
}

std::vector<Sloped> ShapeFunctions::on_lattice(const Place& place) const {
  // The first axes span a simplex, and each further one is a line of its own.
  const int dimension = info_of(form()).dimension;
  const bool has_triangle = form() == lagrange_triangle || form() == lagrange_wedge;
  const int simplex_axes = form() == lagrange_tetrahedron ? 3 : has_triangle ? 2 : 1;
  std::array<std::vector<Sloped>, 3> rising;
  std::array<std::vector<Sloped>, 3> falling;
  Sloped across_simplex;
  for (int axis = 0; axis < dimension; ++axis) {
    const int degree = degrees_[axis < simplex_axes ? 0 : axis];
    rising[axis] = factors(place[axis], degree);
    falling[axis] = factors(rest(place[axis]), degree);
    if (axis < simplex_axes) across_simplex = across_simplex + place[axis];
  }
  falling[0] = factors(rest(across_simplex), degrees_[0]);

  std::vector<Sloped> result;
  for (const LatticeNode& node : lattice_.nodes) {
    const std::array steps{node.i, node.j, node.k};
    Sloped product{1};
    int left = degrees_[0];
    for (int axis = 0; axis < dimension; ++axis) {
      product = product * rising[axis][steps[axis]];
      if (axis < simplex_axes) left -= steps[axis];
      if (axis >= simplex_axes) product = product * falling[axis][degrees_[axis] - steps[axis]];
    }
    result.push_back(product * falling[0][left]);
  }

  const std::size_t own = lattice_.nodes.size() - missing_.size();
  for (std::size_t added = 0; added < missing_.size(); ++added) {
    for (std::size_t n = 0; n < own; ++n)
      result[n] = result[n] + result[own + added] * missing_[added].weights[n];
  }
  result.resize(own);
  return is_pyramid_ ? collapsed_to_pyramid(result, place) : result;
}

/// A bubble is scaled to 1 at its node, and the functions before it give up what they have there.
std::vector<Sloped> ShapeFunctions::with_bubbles(std::size_t count,
                                                 const std::array<double, 3>& place) const {
  const auto sloped = [](const std::array<double, 3>& at) {
    return Place{{{at[0], {1, 0, 0}}, {at[1], {0, 1, 0}}, {at[2], {0, 0, 1}}}};
  };
  if (count == 0) return on_lattice(sloped(place));
  const auto& [node, function] = bubbles_[count - 1];
  const Sloped bubble = function(sloped(place)) * (1 / function(sloped(node)).value);
  const std::vector<Sloped> at_node = with_bubbles(count - 1, node);
  std::vector<Sloped> result = with_bubbles(count - 1, place);
  for (std::size_t n = 0; n < result.size(); ++n)
    result[n] = result[n] + bubble * -at_node[n].value;
  result.push_back(bubble);
  return result;
}

std::vector<Sloped> ShapeFunctions::at(const std::array<double, 3>& place) const {
  std::vector<Sloped> result = with_bubbles(bubbles_.size(), place);
  // VTK lists the centres of this wedge's triangles before those of its quads.
  if (form() == lagrange_wedge && !bubbles_.empty())
    std::rotate(result.begin() + 15, result.begin() + 18, result.begin() + 20);
  return result;
}

}  // namespace sluice
