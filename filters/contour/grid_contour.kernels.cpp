// Places the points of a grid's contour, once its topology is known.

#include <sluice/algorithms/for_each_set_bit.hpp>
#include <sluice/filters/contour/grid_topology.hpp>
#include <sluice/filters/contour/heights.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// The sites of one word: edges along one axis, or else samples, whose edges have no length.
struct SiteRun {
  GridPoints::View::Run points;
  int axis;
  /// The difference of the ids at an edge's ends.
  Id stride;
};

class SiteRuns {
 public:
  SiteRuns(const Lattice& lattice, const GridSites& sites)
      : lattice_(lattice),
        words_(read(sites.words)),
        strides_{1, lattice.size()[0], lattice.size()[0] * lattice.size()[1], 0} {}

  SLUICE_FUNCTION SiteRun at(Id site_word, const GridPoints::View& points) const {
    const auto kind = static_cast<int>(site_word & (site_kinds - 1));
    return {points.run(lattice_, lattice_.locate(words_[site_word >> 2])), kind, strides_[kind]};
  }

 private:
  Lattice lattice_;
  const Id* words_;
  std::array<Id, site_kinds> strides_;
};

void place_points(const Lattice& lattice, const GridPoints::View& points, const Heights& heights,
                  const GridSites& sites, LevelSet& result) {
  const SiteRuns runs(lattice, sites);
  const PointWriter out(result.points, this_device());
  Stencils::Term* terms = write(result.stencils.terms);
  for_each_set_bit({"place points", 2048}, sites.used, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    const SiteRun run = runs.at(word, points);
    for (const auto [bit, rank] : bits) {
      const Id from = run.points.first_point + bit;
      const double along = heights.crossing(from, from + run.stride);
      const Vector start = points.position(run.points, bit);
      out.set(rank, run.stride == 0
                        ? start
                        : start + points.edge(run.points, bit, run.axis, run.stride) * along);
      if (terms != nullptr) {
        terms[2 * rank] = {from, 1 - along};
        terms[2 * rank + 1] = {from + run.stride, along};
      }
    }
  });
}

/// Turns differences along three vectors into a gradient. The vectors of flat axes are made up.
SLUICE_FUNCTION std::array<Vector, 3> dual_basis(std::array<Vector, 3> steps, int dimension) {
  if (dimension == 1) return {steps[0] * (1 / dot(steps[0], steps[0]))};
  if (dimension == 2) steps[2] = cross(steps[0], steps[1]);
  const double scale = 1 / dot(steps[0], cross(steps[1], steps[2]));
  return {cross(steps[1], steps[2]) * scale, cross(steps[2], steps[0]) * scale,
          cross(steps[0], steps[1]) * scale};
}

/// Central differences, and one-sided ones at the boundary.
class Gradients {
 public:
  Gradients(const Lattice& lattice, const GridPoints::View& points, const Heights& heights)
      : lattice_(lattice),
        points_(points),
        heights_(heights),
        of_image_(dual_basis(points.image_steps(), lattice.dimension())) {}

  SLUICE_FUNCTION Vector at(const std::array<Id, 3>& index, Id point) const {
    std::array<double, 3> rises{};
    std::array<Vector, 3> steps;
    Id stride = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const Id back = index[axis] > 0 ? 1 : 0;
      const Id ahead = index[axis] + 1 < lattice_.size()[axis] ? 1 : 0;
      const double share = back + ahead == 2 ? 0.5 : 1;
      rises[axis] = (heights_[point + ahead * stride] - heights_[point - back * stride]) * share;
      stride *= lattice_.size()[axis];
      if (points_.is_image()) continue;
      std::array<Id, 3> before = index;
      std::array<Id, 3> after = index;
      before[axis] -= back;
      after[axis] += ahead;
      steps[axis] =
          (points_.position(lattice_, after) - points_.position(lattice_, before)) * share;
    }
    const auto along = [&](const std::array<Vector, 3>& dual) {
      return dual[0] * rises[0] + dual[1] * rises[1] + dual[2] * rises[2];
    };
    return points_.is_image() ? along(of_image_) : along(dual_basis(steps, lattice_.dimension()));
  }

 private:
  Lattice lattice_;
  GridPoints::View points_;
  Heights heights_;
  std::array<Vector, 3> of_image_;
};

AnyArray normals_of(const Lattice& lattice, const GridPoints::View& points, const Heights& heights,
                    const GridSites& sites) {
  AnyArray normals(ValueType::float32, 3 * sites.used.count());
  const SiteRuns runs(lattice, sites);
  const Gradients gradients(lattice, points, heights);
  const PointWriter out(normals, this_device());
  for_each_set_bit({"normals", 512}, sites.used, [=] SLUICE_WORKLET(Id word, SetBits bits) {
    const SiteRun run = runs.at(word, points);
    const Lattice::Place& place = run.points.place;
    for (const auto [bit, rank] : bits) {
      const Id from = run.points.first_point + bit;
      const Id to = from + run.stride;
      const double along = heights.crossing(from, to);
      const Vector at_start = gradients.at({place.i + bit, place.j, place.k}, from);
      const Vector at_end = gradients.at(
          {place.i + bit + (run.axis == 0), place.j + (run.axis == 1), place.k + (run.axis == 2)},
          to);
      Vector normal = normalized(at_start * (along - 1) - at_end * along);
      // Beside a NaN, or at a saddle, the gradient has no direction, but the edge has.
      if (dot(normal, normal) == 0) {
        const Vector edge =
            run.stride == 0 ? Vector{} : points.edge(run.points, bit, run.axis, run.stride);
        normal = normalized(edge * (heights[from] - heights[to]), {0, 0, 1});
      }
      out.set(rank, normal);
    }
  });
  return normals;
}

}  // namespace

LevelSet contour_grid(const Geometry& grid, const AnyArray& scalars, const HiddenGridCells& hidden,
                      const Level& level, const Extras& extras) {
  const Lattice lattice(*extent_of(grid));
  const GridPoints points(grid);
  LevelSet result;
  const GridSites sites = connect_grid_contour(lattice, points, hidden, level, extras.source_cells,
                                               result.primitives[lattice.dimension() - 1]);

  const Heights heights(scalars, level.value, this_device());
  result.points = AnyArray(point_type_of(grid), 3 * sites.used.count());
  if (extras.stencils) result.stencils.terms = Array<Stencils::Term>(2 * sites.used.count());
  place_points(lattice, read(points), heights, sites, result);
  if (extras.normals) result.normals = normals_of(lattice, read(points), heights, sites);
  return result;
}

}  // namespace sluice::SLUICE_DEVICE
