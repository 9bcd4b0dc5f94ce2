#include <sluice/algorithms/error.hpp>
#include <sluice/filters/common/shape_functions.hpp>
#include <sluice/filters/measure/quadrature.hpp>

#include <cmath>
#include <numbers>
#include <utility>

namespace sluice {
namespace {

/// Half a GiB, which is three times what a hexahedron of the highest degree takes.
constexpr std::size_t most_samples = 1 << 23;

struct GaussPoint {
  std::array<double, 3> place;
  double weight;
};

/// Gauss-Legendre places and weights on [0, 1], by Newton's method on the Legendre polynomial.
std::vector<std::pair<double, double>> gauss_rule(int count) {
  std::vector<std::pair<double, double>> rule;
  for (int root = 0; root < count; ++root) {
    double x = std::cos(std::numbers::pi * (root + 0.75) / (count + 0.5));
    double slope = 0;
    for (int step = 0; step < 8; ++step) {
      double lower = 1;
      double value = x;
      for (int n = 2; n <= count; ++n)
        lower = std::exchange(value, ((2 * n - 1) * x * value - (n - 1) * lower) / n);
      slope = count * (lower - x * value) / (1 - x * x);
      x -= value / slope;
    }
    rule.emplace_back((1 - x) / 2, 1 / ((1 - x * x) * slope * slope));
  }
  return rule;
}

/// Walkington's rule of degree 5, with half the points of a product rule, for the commonest curved
/// cell. Each line gives a weight and barycentric coordinates, which are taken in every order.
std::vector<GaussPoint> fourteen_points_in_tetrahedron() {
  const auto toward_corner = [](double a) { return std::array{a, a, a, 1 - 3 * a}; };
  const auto toward_edge = [](double a) { return std::array{a, a, 0.5 - a, 0.5 - a}; };
  std::vector<GaussPoint> points;
  for (auto [weight, place] : {std::pair{0.018781320953002642, toward_corner(0.31088591926330061)},
                               {0.012248840519393658, toward_corner(0.092735250310891226)},
                               {0.0070910034628469111, toward_edge(0.045503704125649649)}}) {
    std::ranges::sort(place);
    do {
      points.push_back({{place[0], place[1], place[2]}, weight});
    } while (std::ranges::next_permutation(place).found);
  }
  return points;
}

std::vector<GaussPoint> gauss_points(CellType form, int degree) {
  const bool is_tetrahedron = form == CellType::lagrange_tetrahedron;
  if (is_tetrahedron && degree <= 2) return fourteen_points_in_tetrahedron();
  const bool has_triangle =
      is_tetrahedron || form == CellType::lagrange_triangle || form == CellType::lagrange_wedge;
  // A volume is a polynomial. Lengths and areas are roots, and take more points.
  const int dimension = info_of(form).dimension;
  const auto rule = gauss_rule(dimension == 3 ? (3 * degree + 1) / 2 : 4 * degree / dimension);

  std::vector<GaussPoint> points{{{}, 1}};
  for (int axis = 0; axis < dimension; ++axis) {
    // A simplex is a square or a cube that narrows to what the axes before have left.
    const bool narrows = axis == 1 ? has_triangle : is_tetrahedron;
    std::vector<GaussPoint> product;
    for (const GaussPoint& point : points) {
      const double room = narrows ? 1 - point.place[0] - point.place[1] : 1;
      for (const auto& [place, weight] : rule) {
        product.push_back({point.place, point.weight * weight * room});
        product.back().place[axis] = place * room;
      }
    }
    points = std::move(product);
  }
  return points;
}

}  // namespace

QuadratureTable::QuadratureTable(std::span<const CellLayout> layouts) {
  std::vector<Rule> rules;
  std::vector<Numbers> weights;
  std::vector<Samples> samples;
  for (const CellLayout& layout : layouts) {
    Rule& rule = rules.emplace_back(
        Rule{info_of(layout.type).dimension, 0, std::ssize(weights), std::ssize(samples)});
    if (!is_curved(layout.type)) continue;
    const ShapeFunctions functions(layout);
    const std::vector<GaussPoint> points = gauss_points(functions.form(), functions.degree());
    rule.group_count = static_cast<int>(divide_rounding_up(std::ssize(points), group_size));
    if (samples.size() + std::size_t{1} * rule.group_count * layout.size > most_samples)
      throw Error("the Lagrange cells have too many different high degrees to be measured");
    weights.resize(weights.size() + rule.group_count);
    samples.resize(samples.size() + std::size_t{1} * rule.group_count * layout.size);

    for (Id index = 0; index < std::ssize(points); ++index) {
      const Id group = index / group_size;
      const Id lane = index % group_size;
      weights[rule.first_group + group][lane] = points[index].weight;
      Samples* node = &samples[rule.first_samples + group * layout.size];
      for (Sloped function : functions.at(points[index].place)) {
        if (rule.dimension == 2) function.slopes[2] = function.value;
        node->values[lane] = function.value;
        for (int axis = 0; axis < 3; ++axis) node->slopes[axis][lane] = function.slopes[axis];
        ++node;
      }
    }
  }
  rules_ = Array<Rule>::copy_of(rules);
  weights_ = Array<Numbers>::copy_of(weights);
  samples_ = Array<Samples>::copy_of(samples);
}

}  // namespace sluice
