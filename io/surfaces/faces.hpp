#pragma once

#include <sluice/data/cell_lists.hpp>
#include <sluice/io/files.hpp>

namespace sluice::io {

/// The polygons and strips of a surface, for formats that know only faces.
struct Faces {
  IdLists points;
  /// The cell that each face comes from; empty if they are the surface's cells, one for one.
  std::vector<Id> cells;
};

enum class FaceShapes : std::uint8_t { polygons, triangles };

/// Strips become triangles, and so do polygons, concave ones too, if only triangles will do.
Faces faces_of(const Mesh& surface, FaceShapes shapes);

/// "3 lines" and the like, for the vertices and lines of a surface.
std::vector<std::string> cells_without_area(const Mesh& surface);

/// Adds the quoted names of the fields.
void add_names(std::vector<std::string>& names, const Fields& fields);

}  // namespace sluice::io
