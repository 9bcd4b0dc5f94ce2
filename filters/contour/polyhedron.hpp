#pragma once

// A polyhedron has no table of cases, so each follows the rule of cases.hpp on its own faces.

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/hash.hpp>
#include <sluice/data/cells.hpp>
#include <sluice/filters/common/ear_clipping.hpp>

namespace sluice {

/// Six times the signed volume of the cone from `apex` to a face whose corners `position(i)` gives.
/// It is exact for a twisted quad too.
template <class Position>
SLUICE_FUNCTION double cone_volume(const Vector& apex, int size, const Position& position) {
  Vector centre;
  Vector area;
  Vector previous = position(size - 1) - apex;
  for (int corner = 0; corner < size; ++corner) {
    const Vector current = position(corner) - apex;
    centre = centre + current;
    area = area + cross(previous, current);
    previous = current;
  }
  return dot(centre, area) / size;
}

class Polyhedra {
 public:
  /// An edge from a point that reaches the isovalue to one that does not.
  struct Edge {
    Id high;
    Id low;

    SLUICE_FUNCTION bool operator==(const Edge& other) const {
      return high == other.high && low == other.low;
    }
  };

  struct Segment {
    Edge from;
    Edge to;
    Id face;
  };

  Polyhedra(const PolyhedronFaces& faces, const PointReader& points, const Word* high,
            const Device& device)
      : first_face_(faces.first_face.read(device)),
        first_point_(faces.first_point.read(device)),
        point_ids_(faces.point_ids.read(device)),
        points_(points),
        high_(high) {}

  /// Calls `visit(Segment)` for each run of high points on each face.
  template <class Visit>
  SLUICE_FUNCTION void for_each_segment(Id cell, const Visit& visit) const {
    for (Id face = first_face_[cell]; face < first_face_[cell + 1]; ++face) {
      const Id size = first_point_[face + 1] - first_point_[face];
      const auto point = [&](Id i) {
        return point_ids_[first_point_[face] + (i < size ? i : i - size)];
      };
      for (Id before = 0; before < size; ++before) {
        if (test_bit(high_, point(before)) || !test_bit(high_, point(before + 1))) continue;
        Id last = before + 1;
        while (test_bit(high_, point(last + 1))) ++last;
        visit(Segment{{point(before + 1), point(before)}, {point(last), point(last + 1)}, face});
      }
    }
  }

  /// Calls `visit(segments, size)` for each loop that the contour draws on a cell. `segments` is
  /// work space for all of the cell's segments.
  template <class Visit>
  SLUICE_FUNCTION void for_each_loop(Id cell, Segment* segments, const Visit& visit) const {
    int count = 0;
    for_each_segment(cell, [&](const Segment& segment) { segments[count++] = segment; });
    while (count >= 3) {
      const int size = chain_loop(segments, count);
      if (size >= 3) visit(segments, size);
      segments += size;
      count -= size;
    }
  }

  /// Calls `emit(a, b, c)` with the edges of each triangle, of which there are fewer than segments.
  /// `scratch` is work space for clipping ears, and `crossing(edge)` says where an edge is crossed.
  template <class Crossing, class Emit>
  SLUICE_FUNCTION void contour(Id cell, Segment* segments, int* scratch, const Crossing& crossing,
                               const Emit& emit) const {
    for_each_loop(cell, segments, [&](const Segment* loop, int size) {
      const bool is_outward = faces_outward(orientation(cell), loop[0].face);
      const auto position = [&](int corner) { return crossing(loop[corner].from); };
      EarClipper(size, position, scratch).clip([&](int a, int b, int c) {
        emit(loop[is_outward ? a : b].from, loop[is_outward ? b : a].from, loop[c].from);
      });
    });
  }

  SLUICE_FUNCTION Id first_face(Id cell) const { return first_face_[cell]; }

  struct Orientation {
    Vector centre;
    double volume;
    bool has_faces_alike;
  };

  SLUICE_FUNCTION Orientation orientation(Id cell) const {
    const Id begin = first_point_[first_face_[cell]];
    const Id end = first_point_[first_face_[cell + 1]];
    Vector centre;
    for (Id i = begin; i < end; ++i) centre = centre + points_[point_ids_[i]];
    centre = centre * (1 / static_cast<double>(end - begin));

    double volume = 0;
    // Faces are oriented alike if each edge is walked once in each direction, and so cancels here.
    std::uint64_t imbalance = 0;
    for (Id face = first_face_[cell]; face < first_face_[cell + 1]; ++face) {
      volume += cone_to_face(centre, face);
      for (Id i = first_point_[face], previous = first_point_[face + 1] - 1;
           i < first_point_[face + 1]; previous = i++) {
        imbalance += hash_of(std::array{point_ids_[previous], point_ids_[i]}) -
                     hash_of(std::array{point_ids_[i], point_ids_[previous]});
      }
    }
    return {centre, volume, imbalance == 0};
  }

  /// Where the faces are oriented alike, the sign of the volume tells, in a cell of any shape.
  /// Where they are not, the face is seen from the cell's centre.
  SLUICE_FUNCTION bool faces_outward(const Orientation& cell, Id face) const {
    return (cell.has_faces_alike ? cell.volume : cone_to_face(cell.centre, face)) >= 0;
  }

 private:
  /// Moves the loop that begins with the first segment to the front, and returns its length. Files
  /// do not always orient their faces alike, so a segment may have to be turned around.
  SLUICE_FUNCTION static int chain_loop(Segment* segments, int count) {
    int size = 1;
    for (int other = 1; other < count && !(segments[size - 1].to == segments[0].from);) {
      Segment next = segments[other];
      if (next.to == segments[size - 1].to) next = {next.to, next.from, next.face};
      if (next.from == segments[size - 1].to) {
        segments[other] = segments[size];
        segments[size] = next;
        other = ++size;
      } else {
        ++other;
      }
    }
    return size;
  }

  SLUICE_FUNCTION double cone_to_face(const Vector& apex, Id face) const {
    const Id* ids = point_ids_ + first_point_[face];
    const auto size = static_cast<int>(first_point_[face + 1] - first_point_[face]);
    return size < 3 ? 0 : cone_volume(apex, size, [&](int corner) { return points_[ids[corner]]; });
  }

  const Id* first_face_;
  const Id* first_point_;
  const Id* point_ids_;
  PointReader points_;
  const Word* high_;
};

}  // namespace sluice
