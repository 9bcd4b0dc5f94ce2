#pragma once

#include <sluice/algorithms/array.hpp>
#include <sluice/data/cell_type.hpp>

namespace sluice {

/// The faces of a mesh's polyhedra. All three arrays are empty if it has none.
struct PolyhedronFaces {
  /// Cell c has the faces first_face[c] to first_face[c + 1]: none unless it is a polyhedron.
  Array<Id> first_face;
  /// Face f has the points point_ids[first_point[f]] to point_ids[first_point[f + 1]].
  Array<Id> first_point;
  Array<Id> point_ids;

  bool empty() const { return first_face.empty(); }
};

/// Cells as a worklet sees them. Index is the type of the connectivity.
template <class Index>
struct CellsView {
  const Index* connectivity;
  const Index* offsets;
  const std::uint8_t* types;
  int uniform_size;
  CellType uniform_type;

  SLUICE_FUNCTION Id first(Id cell) const { return offsets ? offsets[cell] : cell * uniform_size; }
  SLUICE_FUNCTION Id size(Id cell) const {
    return offsets ? offsets[cell + 1] - offsets[cell] : uniform_size;
  }
  SLUICE_FUNCTION const Index* points(Id cell) const { return connectivity + first(cell); }
  SLUICE_FUNCTION CellType type(Id cell) const {
    return types ? static_cast<CellType>(types[cell]) : uniform_type;
  }
};

/// Explicit cells. Where all have one type and size, `offsets` and `types` are left empty.
struct Cells {
  Id count = 0;
  /// The point ids of cell after cell, as int32 or int64.
  AnyArray connectivity = Array<std::int32_t>();
  /// Where each cell begins in `connectivity`, and where the last ends; of the same type.
  AnyArray offsets;
  /// A CellType per cell. There are types exactly if there are offsets.
  Array<std::uint8_t> types;
  CellType uniform_type = CellType::empty;
  int uniform_size = 0;
  PolyhedronFaces faces;

  static Cells uniform(CellType type, int size, AnyArray connectivity) {
    return {.count = connectivity.size() / size,
            .connectivity = std::move(connectivity),
            .uniform_type = type,
            .uniform_size = size};
  }

  static Cells mixed(Array<std::uint8_t> types, AnyArray offsets, AnyArray connectivity) {
    if (types.empty()) return {};
    return {.count = types.size(),
            .connectivity = std::move(connectivity),
            .offsets = std::move(offsets),
            .types = std::move(types)};
  }

  bool is_uniform() const { return types.empty(); }
  ValueType index_type() const { return connectivity.type(); }

  template <class Index>
  CellsView<Index> read(const Device& device) const {
    return {connectivity.as<Index>().read(device), offsets.as<Index>().read(device),
            types.read(device), uniform_size, uniform_type};
  }
};

}  // namespace sluice
