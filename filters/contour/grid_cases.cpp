#include <sluice/filters/contour/cases.hpp>
#include <sluice/filters/contour/grid_cases.hpp>

#include <bit>

namespace sluice {
namespace {

Site site_of(CrossedEdge edge, unsigned tied) {
  if ((tied >> edge.high & 1) != 0) return Site::of(edge.high, at_sample);
  return Site::of(edge.high & edge.low,
                  std::countr_zero(static_cast<unsigned>(edge.high ^ edge.low)));
}

GridCase grid_case(const std::vector<CrossedEdge>& edges, unsigned tied, int dimension) {
  GridCase result{};
  for (std::size_t first = 0; first < edges.size(); first += dimension) {
    std::array<Site, 3> sites{};
    bool is_collapsed = false;
    for (int corner = 0; corner < dimension; ++corner) {
      sites[corner] = site_of(edges[first + corner], tied);
      for (int other = 0; other < corner; ++other) is_collapsed |= sites[other] == sites[corner];
    }
    if (is_collapsed) continue;
    for (int corner = 0; corner < dimension; ++corner) {
      result.sites.at(result.count * dimension + corner) = sites[corner];
    }
    ++result.count;
  }
  return result;
}

GridCases make_cases(int dimension, CellType type) {
  constexpr int states_with_ties = 6561;  // 3^8
  GridCases result{Array<GridCase>(256 + states_with_ties), Array<std::uint16_t>(256)};
  const auto cases = result.cases.host_for_writing();
  const auto in_base_3 = result.in_base_3.host_for_writing();
  std::ranges::fill(cases, GridCase{});
  in_base_3[0] = 0;
  for (unsigned mask = 1; mask < 256; ++mask) {
    in_base_3[mask] = static_cast<std::uint16_t>(3 * in_base_3[mask >> 1] + (mask & 1));
  }

  const GridCases::View view = result.read(cpu());
  const unsigned own_corners = (1U << (1 << dimension)) - 1;
  for (unsigned high = 0; high < 256; ++high) {
    const std::vector<CrossedEdge> edges = contour_case(*shape_of(type), high & own_corners);
    // Counts down through the subsets of the high corners.
    for (unsigned tied = high;; tied = (tied - 1) & high) {
      cases[view.state(high, tied)] = grid_case(edges, tied, dimension);
      if (tied == 0) break;
    }
  }
  return result;
}

template <int Dimension, CellType Type>
const GridCases& cached_cases() {
  // Never destroyed: by then its copy's device may be shut down.
  static const auto* const cases = new GridCases(make_cases(Dimension, Type));
  return *cases;
}

}  // namespace

const GridCases& grid_cases(int dimension) {
  if (dimension == 3) return cached_cases<3, CellType::voxel>();
  return dimension == 2 ? cached_cases<2, CellType::pixel>() : cached_cases<1, CellType::line>();
}

}  // namespace sluice
