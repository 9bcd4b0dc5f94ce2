#include <sluice/algorithms/reduce.hpp>
#include <sluice/filters/common/grid_points.hpp>
#include <sluice/filters/common/query.hpp>
#include <sluice/filters/slice/plane_heights.hpp>
#include <sluice/filters/slice/plane_kernels.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Sets one word of the bits of a grid's points.
struct GridSides {
  Lattice lattice;
  GridPoints::View points;
  Plane plane;
  bool has_straight_rows;
  Word* high;
  Word* low;

  SLUICE_FUNCTION void operator()(Id word) const {
    const GridPoints::View::Run run = points.run(lattice, lattice.locate(word));
    const int last = static_cast<int>(std::min<Id>(lattice.size()[0] - run.place.i, word_bits)) - 1;
    Word above = 0;
    Word below = 0;
    int begin = 0;
    int end = last;
    if (has_straight_rows) {
      // Along a straight row the height only rises or falls, so only the points near 0 need a look.
      const Vector start = points.position(run, 0);
      const Vector stop = points.position(run, last);
      const double margin = 4 * std::max(plane.rounding(start), plane.rounding(stop));
      const double first = plane.exact_height(start);
      const double final = plane.exact_height(stop);
      const auto is_clear = [&](double height, double like) {
        return like > 0 ? height > margin : height < -margin;
      };
      if (is_clear(first, first) && is_clear(final, first)) {
        begin = last + 1;
      } else if (first * final < 0) {
        begin = end = static_cast<int>(first / (first - final) * last);
        while (begin > 0 && !is_clear(plane.exact_height(points.position(run, begin)), first))
          --begin;
        while (end < last && !is_clear(plane.exact_height(points.position(run, end)), final)) ++end;
      }
      const Word before = first_bits(begin);
      const Word after = first_bits(last + 1) & ~first_bits(end + 1);
      above = (first > 0 ? before : 0) | (final > 0 ? after : 0);
      below = (before | after) & ~above;
    }
    for (int bit = begin; bit <= end; ++bit) {
      const double height = plane.height(points.position(run, bit));
      above |= Word{height >= 0 && height < HUGE_VAL} << bit;
      below |= Word{height <= 0 && height > -HUGE_VAL} << bit;
    }
    high[word] = above;
    low[word] = below;
  }
};

Reach reach(const AnyArray& positions, const Vector& normal) {
  const PointReader points(positions, this_device());
  return reduce(
      "reach", positions.size() / 3,
      [=] SLUICE_WORKLET(Id point) { return Reach::of(points[point], normal); }, Reach{},
      std::plus<>{});
}

SLUICE_IMPLEMENT(reach_on, reach);

}  // namespace

Level sides_of_plane(const Dataset& dataset, const Plane& plane) {
  const Extent* extent = extent_of(dataset.geometry);
  if (extent == nullptr) {
    const std::array<Bounds, 2> tests{
        {{.low = 0, .finite_only = true}, {.high = 0, .finite_only = true}}};
    const std::vector<BitField> sides =
        classify_all(heights_above(plane, dataset), RowLayout(dataset.point_count()), tests);
    return {0, sides[0], sides[1]};
  }
  const Lattice lattice(*extent);
  const GridPoints points(dataset.geometry);
  Level level{plane.level(),
              BitField(lattice.word_count()),
              BitField(lattice.word_count()),
              {},
              plane.normal()};
  for_each({"sides of plane", 1024}, lattice.word_count(),
           GridSides{lattice, read(points), plane, points.is_mirrored().has_value(),
                     write(level.high), write(level.low)});
  return level;
}

AnyArray heights_above(const Plane& plane, const Dataset& mesh) {
  const PointReader points(std::get<Mesh>(mesh.geometry).points, this_device());
  Array<double> heights(mesh.point_count());
  double* out = write(heights);
  for_each("plane heights", heights.size(),
           [=] SLUICE_WORKLET(Id point) { out[point] = plane.height(points[point]); });
  return heights;
}

}  // namespace sluice::SLUICE_DEVICE
