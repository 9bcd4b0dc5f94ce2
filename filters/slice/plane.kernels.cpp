#include <sluice/algorithms/reduce.hpp>
#include <sluice/filters/common/grid_points.hpp>
#include <sluice/filters/common/query.hpp>
#include <sluice/filters/slice/plane_heights.hpp>
#include <sluice/filters/slice/plane_kernels.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

/// Sets the bits of a stretch of a grid's row.
struct GridSides {
  static constexpr int most_points = 16 * word_bits;

  Lattice lattice;
  Divider stretches_per_row;
  GridPoints::View points;
  Plane plane;
  bool has_straight_rows;
  Word* high;
  Word* low;

  /// The points from `begin` to `end` need a look. Those before and after are clearly on one side.
  struct Doubt {
    int begin;
    int end;
    bool is_above_before = false;
    bool is_above_after = false;
  };

  /// Along a straight row the height only rises or falls.
  SLUICE_FUNCTION Doubt narrow(const GridPoints::View::Run& run, int size) const {
    const Vector start = points.position(run, 0);
    const Vector stop = points.position(run, size - 1);
    const double margin = 4 * std::max(plane.rounding(start), plane.rounding(stop));
    const double first = plane.exact_height(start);
    const double last = plane.exact_height(stop);
    if (std::min(first, last) > margin || std::max(first, last) < -margin)
      return {size, size, first > 0};
    if (!(first * last < 0)) return {0, size};
    const auto is_clear = [&](int point, double like) {
      const double height = plane.exact_height(points.position(run, point));
      return like > 0 ? height > margin : height < -margin;
    };
    int begin = static_cast<int>(first / (first - last) * (size - 1)) + 1;
    int end = begin;
    while (begin > 0 && !is_clear(begin - 1, first)) --begin;
    while (end < size && !is_clear(end, last)) ++end;
    return {begin, end, first > 0, last > 0};
  }

  SLUICE_FUNCTION void operator()(Id stretch) const {
    const auto [row, place] = stretches_per_row(stretch);
    const Id first_word = row * lattice.rows().words_per_row() + place * (most_points / word_bits);
    const GridPoints::View::Run run = points.run(lattice, lattice.locate(first_word));
    const int size = static_cast<int>(std::min(lattice.size()[0] - run.place.i, Id{most_points}));
    const Doubt doubt = has_straight_rows ? narrow(run, size) : Doubt{0, size};
    for (int first = 0; first < size; first += word_bits) {
      const Word before = first_bits(doubt.begin - first);
      const Word after = first_bits(size - first) & ~first_bits(doubt.end - first);
      Word above = (doubt.is_above_before ? before : 0) | (doubt.is_above_after ? after : 0);
      Word below = (before | after) & ~above;
      const int end = std::min(doubt.end, first + word_bits);
      for (int point = std::max(doubt.begin, first); point < end; ++point) {
        const double height = plane.height(points.position(run, point));
        above |= Word{height >= 0 && height < HUGE_VAL} << (point - first);
        below |= Word{height <= 0 && height > -HUGE_VAL} << (point - first);
      }
      high[first_word + first / word_bits] = above;
      low[first_word + first / word_bits] = below;
    }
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
  const auto [length, rows, slabs] = lattice.size();
  const Id per_row = (length + GridSides::most_points - 1) / GridSides::most_points;
  for_each({"sides of plane", 256}, per_row * rows * slabs,
           GridSides{lattice, Divider(per_row), read(points), plane,
                     points.is_mirrored().has_value(), write(level.high), write(level.low)});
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
