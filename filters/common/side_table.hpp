#pragma once

#include <sluice/filters/common/faces.hpp>
#include <sluice/filters/common/id_reader.hpp>

namespace sluice {

/// The sides of the cell types of one dimension, in flat arrays for worklets.
struct SideTable {
  struct alignas(8) Side {
    std::uint8_t size;
    std::array<std::uint8_t, 7> corners;
  };

  /// Type t has the sides from first_side[t] to first_side[t + 1].
  Array<int> first_side;
  Array<Side> sides;
};

const SideTable& side_table(int dimension);

/// The sides of a mesh's cells, polyhedra included, as a worklet sees them.
class MeshSides {
 public:
  class Corners {
   public:
    SLUICE_FUNCTION Corners(IdReader ids, const std::uint8_t* order, int size)
        : ids_(ids), order_(order), size_(size) {}

    SLUICE_FUNCTION int size() const { return size_; }
    SLUICE_FUNCTION Id operator[](int corner) const {
      return ids_[order_ ? order_[corner] : corner];
    }

   private:
    IdReader ids_;
    const std::uint8_t* order_;
    int size_;
  };

  MeshSides(const Cells& cells, int dimension, const Device& device)
      : cells_(cells, device),
        first_side_(side_table(dimension).first_side.read(device)),
        sides_(side_table(dimension).sides.read(device)),
        first_face_(dimension == 3 ? cells.faces.first_face.read(device) : nullptr),
        first_point_(cells.faces.first_point.read(device)),
        point_ids_(cells.faces.point_ids.read(device)) {}

  SLUICE_FUNCTION const AnyCellsView& cells() const { return cells_; }

  /// 0 for a cell of another dimension.
  SLUICE_FUNCTION int count(Id cell) const {
    if (is_polyhedron(cell)) return static_cast<int>(first_face_[cell + 1] - first_face_[cell]);
    const int* range = first_side_ + static_cast<int>(cells_.type(cell));
    return range[1] - range[0];
  }

  SLUICE_FUNCTION Corners corners(Id cell, int number) const {
    if (is_polyhedron(cell)) {
      const Id* range = first_point_ + first_face_[cell] + number;
      return {IdReader(point_ids_ + range[0]), nullptr, static_cast<int>(range[1] - range[0])};
    }
    const SideTable::Side& side = sides_[first_side_[static_cast<int>(cells_.type(cell))] + number];
    return {cells_.points(cell), side.corners.data(), side.size};
  }

  /// Calls `visit(number, corners)` for each side, more quickly than asking for one after another.
  template <class Visit>
  SLUICE_FUNCTION void for_each_side(Id cell, const Visit& visit) const {
    if (is_polyhedron(cell)) {
      for (int side = 0, sides = count(cell); side < sides; ++side)
        visit(side, corners(cell, side));
      return;
    }
    const IdReader ids = cells_.points(cell);
    const int* range = first_side_ + static_cast<int>(cells_.type(cell));
    const SideTable::Side* own = sides_ + range[0];
    for (int side = 0, sides = range[1] - range[0]; side < sides; ++side) {
      const std::uint8_t* order = own[side].corners.data();
      // With a constant size the compiler unrolls the visitor's loops.
      if (own[side].size == 4) {
        visit(side, Corners(ids, order, 4));
      } else if (own[side].size == 3) {
        visit(side, Corners(ids, order, 3));
      } else {
        visit(side, Corners(ids, order, own[side].size));
      }
    }
  }

 private:
  SLUICE_FUNCTION bool is_polyhedron(Id cell) const {
    return first_face_ != nullptr && cells_.type(cell) == CellType::polyhedron;
  }

  AnyCellsView cells_;
  const int* first_side_;
  const SideTable::Side* sides_;
  const Id* first_face_;
  const Id* first_point_;
  const Id* point_ids_;
};

}  // namespace sluice
