#pragma once

#include <sluice/filters/common/vector.hpp>

namespace sluice {

/// The work space that EarClipper needs for each corner.
inline constexpr int ear_scratch_per_corner = 3;

/// Cuts a polygon, convex or not, into `size - 2` triangles that keep its orientation, and calls
/// `emit(a, b, c)` with each one's corners. `position(corner)` gives a corner's place. A polygon
/// that crosses itself still gets its triangles, which then overlap. The time is linear for a
/// convex polygon, and grows with corners times reflex corners otherwise.
template <class Position>
class EarClipper {
 public:
  SLUICE_FUNCTION EarClipper(int size, const Position& position, int* scratch)
      : size_(size),
        position_(position),
        next_(scratch),
        previous_(scratch + size),
        reflex_(scratch + 2 * size) {
    const Vector origin = position(0);
    for (int corner = 0; corner < size; ++corner) {
      next_[corner] = corner + 1 < size ? corner + 1 : 0;
      previous_[next_[corner]] = corner;
      normal_ = normal_ + cross(position(corner) - origin, position(next_[corner]) - origin);
    }
    for (int corner = 0; corner < size; ++corner) {
      if (!is_convex(corner)) reflex_[reflex_count_++] = corner;
    }
  }

  template <class Emit>
  SLUICE_FUNCTION void clip(const Emit& emit) {
    int corner = 1;
    bool has_ears = true;
    for (int left = size_, refused = 0; left > 2;) {
      has_ears &= refused < left;
      if (left > 3 && has_ears && !is_ear(corner)) {
        corner = next_[corner];
        ++refused;
        continue;
      }
      const int before = previous_[corner];
      const int after = next_[corner];
      emit(before, corner, after);
      next_[before] = after;
      previous_[after] = before;
      // Passing a corner over goes around the polygon in rings, which avoids a fan of slivers.
      corner = next_[after];
      refused = 0;
      --left;
    }
  }

 private:
  SLUICE_FUNCTION double turn(const Vector& a, const Vector& b, const Vector& c) const {
    return dot(cross(b - a, c - b), normal_);
  }

  SLUICE_FUNCTION bool is_convex(int corner) const {
    return turn(position_(previous_[corner]), position_(corner), position_(next_[corner])) > 0;
  }

  /// Only a corner that is not convex can lie in the way of an ear.
  SLUICE_FUNCTION bool is_ear(int corner) const {
    if (!is_convex(corner)) return false;
    const Vector a = position_(previous_[corner]);
    const Vector b = position_(corner);
    const Vector c = position_(next_[corner]);
    for (int entry = 0; entry < reflex_count_; ++entry) {
      const Vector p = position_(reflex_[entry]);
      const bool is_a_corner =
          dot(p - a, p - a) == 0 || dot(p - b, p - b) == 0 || dot(p - c, p - c) == 0;
      if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && !is_a_corner)
        return false;
    }
    return true;
  }

  int size_;
  const Position& position_;
  int* next_;
  int* previous_;
  int* reflex_;
  int reflex_count_ = 0;
  Vector normal_;
};

}  // namespace sluice
