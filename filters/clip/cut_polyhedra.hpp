#pragma once

// A polyhedron has no table of cases. It stays one, with its faces clipped and a new one for each
// loop of the contour.

#include <sluice/filters/clip/clip_cases.hpp>
#include <sluice/filters/common/cell_lists.hpp>
#include <sluice/filters/common/id_reader.hpp>
#include <sluice/filters/contour/heights.hpp>

namespace sluice::SLUICE_DEVICE {

class CutPolyhedra {
 public:
  /// Takes all 3D cells for polyhedra.
  CutPolyhedra(const Mesh& mesh, const Heights& heights, KeptSide kept);

  /// The two ids of each corner of a face that is a new point.
  AnyArray crossings() const;

  /// Crossing i is the point `first_new + numbers[i]`.
  MadeCells cells(const IdReader& numbers, Id first_new, Id point_count) const;

 private:
  int sides_;
  /// As RingClipper makes them. The sources count each side of a cell.
  MadeCells faces_;
  RankedBits is_crossing_;
};

}  // namespace sluice::SLUICE_DEVICE
