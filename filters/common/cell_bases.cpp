#include <sluice/algorithms/error.hpp>
#include <sluice/filters/common/cell_bases.hpp>
#include <sluice/filters/common/shape_functions.hpp>

#include <fmt/format.h>

#include <optional>
#include <set>

namespace sluice {
namespace {

using enum CellType;
using Place = std::array<double, 3>;

static_assert(CellBasis::highest_degree == ShapeFunctions::highest_degree);

/// Less than this is rounding.
constexpr double negligible = 1e-11;

/// A linear cell is a Lagrange cell whose nodes are renumbered, or in a pyramid joined.
struct LinearForm {
  CellType form;
  std::vector<int> node_of;
};

std::optional<LinearForm> linear_form(CellType type) {
  switch (type) {
    case line:
    case polyline:
      return {{lagrange_curve, {0, 1}}};
    case triangle:
    case triangle_strip:
      return {{lagrange_triangle, {0, 1, 2}}};
    case quad:
      return {{lagrange_quad, {0, 1, 2, 3}}};
    case pixel:
      return {{lagrange_quad, {0, 1, 3, 2}}};
    case tetrahedron:
      return {{lagrange_tetrahedron, {0, 1, 2, 3}}};
    case wedge:
      return {{lagrange_wedge, {0, 1, 2, 3, 4, 5}}};
    case hexahedron:
      return {{lagrange_hexahedron, {0, 1, 2, 3, 4, 5, 6, 7}}};
    case voxel:
      return {{lagrange_hexahedron, {0, 1, 3, 2, 4, 5, 7, 6}}};
    case pyramid:
      return {{lagrange_hexahedron, {0, 1, 2, 3, 4, 4, 4, 4}}};
    default:
      return std::nullopt;
  }
}

/// Samples a cell's shape functions to fill the tables.
class Sampler {
 public:
  explicit Sampler(const CellLayout& layout)
      : linear_(linear_form(layout.type)),
        size_(layout.size > 0 ? layout.size : info_of(layout.type).points),
        is_pyramid_(layout.type == pyramid || layout.type == quadratic_pyramid ||
                    layout.type == triquadratic_pyramid),
        functions_(linear_ ? CellLayout{linear_->form, static_cast<int>(linear_->node_of.size())}
                           : CellLayout{layout.type, size_, layout.degrees}) {
    find_nodes(layout);
  }

  void describe(CellBasis& basis) const {
    const CellType form = functions_.form();
    const bool has_triangle = form == lagrange_triangle || form == lagrange_wedge;
    basis.degree = functions_.degree();
    basis.simplex_axes = form == lagrange_tetrahedron ? 3 : has_triangle ? 2 : 0;
    basis.part_size = size_;
    basis.is_affine = size_ == basis.dimension + 1;
    const double middle = basis.simplex_axes > 0 ? 1.0 / (basis.simplex_axes + 1) : 0.5;
    basis.centre = {middle, basis.dimension > 1 ? middle : 0,
                    basis.dimension < 3                      ? 0
                    : is_pyramid_ || basis.simplex_axes == 3 ? 0.25
                                                             : 0.5};
  }

  /// The functions lie in the span of the lattice's polynomials, so their values there say all.
  std::vector<CellBasis::Term> terms(const CellBasis& basis) const {
    const int degree = basis.degree;
    int places = 1;
    for (int axis = 0; axis < basis.dimension; ++axis) places *= degree + 1;
    std::vector<CellBasis::Term> terms;
    for (int place = 0; place < places; ++place) {
      const auto i = static_cast<std::uint8_t>(place % (degree + 1));
      const auto j = static_cast<std::uint8_t>(place / (degree + 1) % (degree + 1));
      const auto k = static_cast<std::uint8_t>(place / (degree + 1) / (degree + 1));
      if (basis.simplex_axes > 0 && i + j + (basis.simplex_axes == 3 ? k : 0) > degree) continue;
      const std::vector<Sloped> values = at({1.0 * i / degree, 1.0 * j / degree, 1.0 * k / degree});
      for (int node = 0; node < size_; ++node) {
        const double weight = values[node].value;
        if (std::abs(weight) > negligible) terms.push_back({weight, node, {i, j, k}});
      }
    }
    std::ranges::stable_sort(terms, {}, &CellBasis::Term::node);
    return terms;
  }

  /// The row of a node, or after the last that of the centre.
  std::vector<CellBasis::Slope> slopes(const CellBasis& basis, int row) const {
    const Place centre{basis.centre.x, basis.centre.y, basis.centre.z};
    Place place = row < size_ ? nodes_[row] : centre;
    // The apex has no edges of its own, so it takes those from just beneath it.
    if (is_pyramid_ && place[2] == 1) place = {0.5, 0.5, 1 - 0x1p-16};
    const std::vector<Sloped> values = at(place);
    std::vector<CellBasis::Slope> slopes;
    for (int node = 0; node < size_; ++node) {
      Place along = values[node].slopes;
      for (double& slope : along) slope = std::abs(slope) > negligible ? slope : 0;
      if (along != Place{} && node != row % size_) {
        slopes.push_back({{along[0], along[1], along[2]}, node});
      }
    }
    return slopes;
  }

 private:
  std::vector<Sloped> at(const Place& place) const {
    std::vector<Sloped> values = functions_.at(place);
    if (!linear_) return values;
    std::vector<Sloped> joined(size_);
    for (std::size_t corner = 0; corner < values.size(); ++corner) {
      Sloped& sum = joined[linear_->node_of[corner]];
      sum.value += values[corner].value;
      for (int axis = 0; axis < 3; ++axis) sum.slopes[axis] += values[corner].slopes[axis];
    }
    return joined;
  }

  /// A node lies where its function is 1 and all others are 0.
  void find_nodes(const CellLayout& layout) {
    std::array<std::set<double>, 3> stops{{{0}, {0}, {0}}};
    for (int axis = 0; axis < info_of(layout.type).dimension; ++axis) {
      // Cells with a node in the middle of a triangle count as of degree 4.
      for (const int steps : {functions_.degree(), functions_.degree() == 4 ? 3 : 0,
                              std::min(layout.degrees[axis], functions_.degree())}) {
        for (int step = 1; step <= steps; ++step) stops[axis].insert(1.0 * step / steps);
      }
    }
    const auto counts = [](const Sloped& of_node) { return std::abs(of_node.value) > 1e-6; };
    nodes_.resize(size_);
    for (const double x : stops[0]) {
      for (const double y : stops[1]) {
        for (const double z : stops[2]) {
          const std::vector<Sloped> values = at({x, y, z});
          if (std::ranges::count_if(values, counts) > 1) continue;
          nodes_[std::ranges::find_if(values, counts) - values.begin()] = {x, y, z};
        }
      }
    }
  }

  std::optional<LinearForm> linear_;
  int size_;
  bool is_pyramid_;
  ShapeFunctions functions_;
  std::vector<Place> nodes_;
};

template <class T>
void append(Array<T>& array, const std::vector<T>& more) {
  std::vector<T> all(array.host().begin(), array.host().end());
  all.insert(all.end(), more.begin(), more.end());
  array = Array<T>::copy_of(all);
}

bool is_irregular(CellType type) {
  return type == polygon || type == quadratic_polygon || type == polyhedron ||
         type == pentagonal_prism || type == hexagonal_prism;
}

}  // namespace

void CellBases::add(const CellLayout& layout) {
  const CellTypeInfo& info = info_of(layout.type);
  if (!has_subdivision(layout.type)) {
    throw Error(fmt::format("values cannot be interpolated in a {} cell", info.name));
  }
  CellBasis basis{.layout = layout,
                  .kind = CellBasis::Kind::polynomial,
                  .dimension = info.dimension,
                  .first_term = static_cast<int>(terms_.size()),
                  .first_row = static_cast<int>(rows_.size())};
  if (layout.type == empty) {
    basis.kind = CellBasis::Kind::none;
  } else if (is_irregular(layout.type)) {
    basis.kind = CellBasis::Kind::irregular;
  } else if (info.dimension == 0) {
    basis.part_size = 1;
    basis.is_affine = true;
    append(terms_, {{1, 0, {}}});
  } else {
    const Sampler sampler(layout);
    sampler.describe(basis);
    append(terms_, sampler.terms(basis));
    std::vector<int> rows{static_cast<int>(slopes_.size())};
    std::vector<CellBasis::Slope> slopes;
    for (int row = 0; row <= basis.part_size; ++row) {
      std::ranges::copy(sampler.slopes(basis, row), std::back_inserter(slopes));
      rows.push_back(rows.front() + static_cast<int>(slopes.size()));
    }
    append(rows_, rows);
    append(slopes_, slopes);
  }
  basis.term_count = static_cast<int>(terms_.size()) - basis.first_term;
  append(bases_, {basis});
}

}  // namespace sluice
