#pragma once

// Where cells meet. The sides of a 3D cell are its faces, and those of a 2D cell its edges. Two
// cells share a side if it has the same corners in both.

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/dataset.hpp>

namespace sluice {

/// Sides, in order of their cells and then of their numbers.
struct Sides {
  /// As in cell_bits.hpp.
  Array<Id> cells;
  /// Its place in `sides_of` the cell's type, or among a polyhedron's faces.
  Array<std::int32_t> numbers;
};

/// The corners of each side. Faces go anticlockwise as seen from outside, and edges the way of the
/// contour lines that they close. A curved 3D cell has the sides of its linear one.
std::vector<std::vector<int>> sides_of(CellType type);

namespace SLUICE_DEVICE {

/// The sides of `shown` cells that no other `present` cell shares. Shown cells are present, and in
/// a mesh only those of that dimension count. The bits are as in cell_bits.hpp.
Sides boundary_sides(const Dataset& dataset, int dimension, const BitField& present,
                     const BitField& shown);

/// The same for a mesh, by comparing the sides.
Sides unshared_sides(const Mesh& mesh, int dimension, const BitField& present,
                     const BitField& shown);

/// Pairs of a mesh's 3D cells that share a face, and link all that do. Hidden cells take no part.
Array<std::array<Id, 2>> cells_sharing_faces(const Dataset& mesh);

}  // namespace SLUICE_DEVICE
}  // namespace sluice
