#pragma once

// The rule "in order of id, a point joins the lowest survivor within the tolerance", out of order.
//
// A point survives exactly if every lower point near it has joined some other. It then offers its
// id to all the higher points near it, which keep the lowest offer. What a point learns never
// becomes untrue, so any schedule ends in the same place (Blelloch, Fineman and Shun, 2012). Only
// survivors go through all their neighbours, and few survivors are near any one point.

#include <sluice/algorithms/atomics.hpp>
#include <sluice/filters/merge_points/cube_grid.hpp>

#include <limits>

namespace sluice::SLUICE_DEVICE {

/// Whether two points are at most some distance apart, with no square overflowing or vanishing.
class Nearness {
 public:
  explicit Nearness(double tolerance)
      : scale_(std::ldexp(1.0, -std::clamp(std::ilogb(tolerance), -1000, 1000))),
        reach_(std::min(tolerance * (1 + 0x1p-40), DBL_MAX)) {
    const double scaled = tolerance * scale_;
    // The greatest square whose root is within the tolerance.
    most_squared_ = scaled * scaled;
    while (std::sqrt(std::nextafter(most_squared_, HUGE_VAL)) <= scaled) {
      most_squared_ = std::nextafter(most_squared_, HUGE_VAL);
    }
  }

  SLUICE_FUNCTION bool operator()(const Vector& a, const Vector& b) const {
    const Vector apart = (a - b) * scale_;
    return dot(apart, apart) <= most_squared_;
  }

  /// The tolerance, and a little more for rounding.
  SLUICE_FUNCTION double reach() const { return reach_; }

 private:
  double scale_;
  double reach_;
  double most_squared_;
};

template <class Real, class Index>
struct BinnedPoint {
  static constexpr Index undecided = std::numeric_limits<Index>::max();

  /// A fourth stands where padding would, so that every byte that goes to the host was written.
  std::array<Real, sizeof(Real) < sizeof(Index) ? 4 : 3> xyz;
  Index id;
  /// The lowest survivor found so far within the tolerance, which for a survivor is itself.
  Index owner;

  SLUICE_FUNCTION Vector position() const { return {xyz[0], xyz[1], xyz[2]}; }
};

template <class Real, class Index>
struct NearSearch {
  using Point = BinnedPoint<Real, Index>;

  /// More neighbours than every point can afford to go through.
  static constexpr Id crowd = 256;

  Point* points;
  /// Where each bucket's points begin. They ascend by id.
  const Index* firsts;
  Id block_places;
  CubeGrid grid;
  Nearness is_near;

  SLUICE_FUNCTION bool is_undecided(Id place) const {
    return atomic_load(points[place].owner) == Point::undecided;
  }

  SLUICE_FUNCTION const Index* bucket_of(const CubeGrid::Cube& cube) const {
    return firsts + CubeGrid::bucket_of(cube, block_places);
  }

  /// Makes an undecided point a survivor, unless it has to wait or is in a crowd.
  SLUICE_FUNCTION void try_to_survive(Id place) const {
    if (!is_undecided(place)) return;
    const Vector at = points[place].position();
    const Index id = points[place].id;
    // What comes just before it is most likely to hold it up, and is at hand.
    if (place > 0 && holds_up(points[place - 1], id) && is_near(points[place - 1].position(), at)) {
      return;
    }

    // Which points are near is too hard to predict to be worth a branch.
    std::array<Index, crowd> near;
    int count = 0;
    Id room = crowd;
    const bool has_room = all_buckets(at, [&](Index begin, Index end) {
      room -= end - begin;
      if (room < 0) return false;
      for (Index other = begin; other < end; ++other) {
        near[count] = other;
        count += static_cast<int>(is_near(points[other].position(), at));
      }
      return true;
    });
    if (!has_room) return;

    bool waits = false;
    for (int i = 0; i < count; ++i) waits |= holds_up(points[near[i]], id);
    if (waits) return;
    atomic_store(points[place].owner, id);
    for (int i = 0; i < count; ++i) {
      if (points[near[i]].id > id) atomic_min(points[near[i]].owner, id);
    }
  }

  /// The same for a lone thread that has settled all lower points.
  SLUICE_FUNCTION void settle_in_order(Id place) const {
    if (!is_undecided(place)) return;
    const Vector at = points[place].position();
    const Index id = points[place].id;
    all_buckets(at, [&](Index begin, Index end) {
      for (Id other = end - 1; other >= begin && points[other].id >= id; --other) {
        const Index is_far = !is_near(points[other].position(), at);
        const Index offer = id | (-is_far & Point::undecided);
        points[other].owner = std::min(points[other].owner, offer);
      }
      return true;
    });
  }

 private:
  /// Whether a point near the one with that id may yet take it.
  SLUICE_FUNCTION static bool holds_up(Point& other, Index id) {
    return (static_cast<int>(other.id < id) &
            static_cast<int>(atomic_load(other.owner) >= other.id)) != 0;
  }

  /// The buckets that may hold points near `at`, until `visit` gives false.
  template <class Visit>
  SLUICE_FUNCTION bool all_buckets(const Vector& at, Visit visit) const {
    const CubeGrid::Box box = grid.around(at, is_near.reach());
    for (Id k = box.low[2]; k <= box.high[2]; ++k) {
      for (Id j = box.low[1]; j <= box.high[1]; ++j) {
        for (Id i = box.low[0]; i <= box.high[0]; ++i) {
          const Index* bucket = bucket_of({i, j, k});
          if (!visit(bucket[0], bucket[1])) return false;
        }
      }
    }
    return true;
  }
};

}  // namespace sluice::SLUICE_DEVICE
