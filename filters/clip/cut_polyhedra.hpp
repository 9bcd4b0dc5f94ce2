#pragma once

// A polyhedron has no table of cases. It stays one, with its faces clipped and a new one for each
// loop of the contour.

#include <sluice/filters/clip/clip_cases.hpp>
#include <sluice/filters/common/cell_lists.hpp>
#include <sluice/filters/contour/ring_clipper.hpp>

namespace sluice::SLUICE_DEVICE {

class CutPolyhedra {
 public:
  /// Takes all 3D cells for polyhedra.
  CutPolyhedra(const Mesh& mesh, const Heights& heights, KeptSide kept);

  /// The corners of the faces that are new points.
  Array<EdgeKey> crossings() const;

  /// Crossing i is the point `first_new + numbers[first_number + i]`.
  MadeCells cells(const Array<Id>& numbers, Id first_number, Id first_new, Id point_count) const;

 private:
  int sides_;
  /// As RingClipper makes them. The sources count each side of a cell.
  MadeCells faces_;
  RankedBits is_crossing_;
};

}  // namespace sluice::SLUICE_DEVICE
