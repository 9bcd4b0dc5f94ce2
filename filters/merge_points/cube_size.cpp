#include <sluice/filters/merge_points/cube_grid.hpp>
#include <sluice/filters/merge_points/cube_size.hpp>

#include <vector>

namespace sluice {
namespace {

/// How many points a point's cube holds, on average. It follows from how many pairs of the sample
/// do, as with birthdays.
double company(const AnyArray& sample, Id points, double side) {
  const CubeGrid grid(side);
  const PointReader positions(sample, cpu());
  const Id size = sample.size() / 3;
  struct Tally {
    std::uint64_t hash = 0;
    Id count = 0;
  };
  std::vector<Tally> tallies(2 * size);
  Id pairs = 0;
  for (Id point = 0; point < size; ++point) {
    const std::uint64_t hash = hash_of(grid.cube_of(positions[point]));
    Id slot = home_slot(hash, 2 * size);
    while (tallies[slot].count > 0 && tallies[slot].hash != hash) slot = (slot + 1) % (2 * size);
    tallies[slot].hash = hash;
    pairs += tallies[slot].count++;
  }
  return 2 * static_cast<double>(pairs) * static_cast<double>(points) /
         static_cast<double>(std::max<Id>(size * size, 1));
}

}  // namespace

Id sample_size(Id points) {
  return std::min(points, static_cast<Id>(6 * std::sqrt(points)));
}

double best_cube_side(const AnyArray& sample, Id points, double tolerance) {
  constexpr double little_company = 8;
  constexpr double crowd = 64;
  // At twice the tolerance, a point's neighbours lie in eight cubes.
  double side = 2 * tolerance;
  const double least = company(sample, points, side);
  if (least > crowd) return tolerance;
  const double allowed = std::max(little_company, 1.5 * least);
  for (int doubling = 0; doubling < 6 && company(sample, points, 2 * side) <= allowed; ++doubling) {
    side *= 2;
  }
  return side;
}

}  // namespace sluice
