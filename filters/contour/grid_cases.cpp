#include <sluice/filters/contour/cases.hpp>
#include <sluice/filters/contour/grid_cases.hpp>

#include <bit>

namespace sluice {
namespace {

std::uint8_t site_of_edge(CrossedEdge edge) {
  const int axis = std::countr_zero(static_cast<unsigned>(edge.high ^ edge.low));
  const int start = edge.high & edge.low;
  int lane = 0;
  while (site::axis_of(lane) != axis || site::row_of(lane) != start >> 1) ++lane;
  return static_cast<std::uint8_t>(lane + (start & 1) * site::far_shift);
}

/// A corner of a primitive: the site of its edge, and the corner that takes over if it is tied.
struct Crossing {
  std::uint8_t site;
  std::uint8_t high;
};

GridCase grid_case(const std::vector<Crossing>& crossings, unsigned high, unsigned tied,
                   int dimension) {
  GridCase result{};
  for (int lane = 0; lane < site::lanes; ++lane) {
    const int start = 2 * site::row_of(lane);
    const int end = start + (1 << site::axis_of(lane));
    result.advances[lane] =
        ((high >> start) ^ (high >> end)) & ~(tied >> start) & ~(tied >> end) & 1;
  }
  for (std::size_t first = 0; first < crossings.size(); first += dimension) {
    std::uint8_t* sites = &result.sites.at(result.count * dimension);
    unsigned ties = 0;
    bool is_collapsed = false;
    for (int corner = 0; corner < dimension; ++corner) {
      const Crossing crossing = crossings[first + corner];
      const unsigned tie = tied & 1U << crossing.high;
      sites[corner] = tie != 0 ? site::first_corner + crossing.high : crossing.site;
      is_collapsed |= (ties & tie) != 0;
      ties |= tie;
    }
    if (is_collapsed) continue;
    result.used_ties |= ties;
    ++result.count;
  }
  return result;
}

GridCase turned_over(const GridCase& original) {
  GridCase primitives = original;
  for (int first = 0; first < 3 * primitives.count; first += 3) {
    std::swap(primitives.sites[first], primitives.sites[first + 1]);
  }
  return primitives;
}

GridCases make_cases(int dimension, CellType type) {
  GridCases result{Array<GridCase>(2 * GridCases::states), Array<std::uint16_t>(256)};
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
    std::vector<Crossing> crossings;
    for (const CrossedEdge edge : contour_case(*shape_of(type), high & own_corners)) {
      crossings.push_back({site_of_edge(edge), edge.high});
    }
    // Counts down through the subsets of the high corners.
    for (unsigned tied = high;; tied = (tied - 1) & high) {
      const unsigned state = view.state(high, tied);
      cases[state] = grid_case(crossings, high, tied, dimension);
      cases[GridCases::states + state] = turned_over(cases[state]);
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
