#include <sluice/filters/common/cell_lists.hpp>
#include <sluice/filters/common/ear_clipping.hpp>
#include <sluice/filters/common/make_cells.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

struct Triangulator {
  AnyCellsView cells;
  PointReader points;
  int* ears;

  /// The diagonal that lies inside the quad; the shorter one if both do.
  SLUICE_FUNCTION int first_of_diagonal(const IdReader& ids) const {
    const Vector a = points[ids[0]];
    const Vector ab = points[ids[1]] - a;
    const Vector ac = points[ids[2]] - a;
    const Vector ad = points[ids[3]] - a;
    const Vector bd = ad - ab;
    if (dot(cross(ab, ac), cross(ac, ad)) <= 0) return 1;
    if (dot(cross(ac - ab, bd), cross(ab, bd)) <= 0) return 0;
    return dot(ac, ac) <= dot(bd, bd) ? 0 : 1;
  }

  template <class Out>
  SLUICE_FUNCTION void operator()(Id cell, Out& out) const {
    const CellType type = cells.type(cell);
    const IdReader ids = cells.points(cell);
    const auto size = static_cast<int>(cells.size(cell));
    const auto emit = [&](int a, int b, int c) {
      out.begin(CellType::triangle, cell);
      out.add(ids[a]);
      out.add(ids[b]);
      out.add(ids[c]);
    };
    if (type <= CellType::polyline) {
      out.begin(type, cell);
      for (int i = 0; i < size; ++i) out.add(ids[i]);
    } else if (type == CellType::triangle_strip || size == 3 || Out::only_counts) {
      for (int i = 0; i + 2 < size; ++i) emit(i + (i & 1), i + 1 - (i & 1), i + 2);
    } else if (size == 4) {
      const int first = first_of_diagonal(ids);
      emit(first, first + 1, first + 2);
      emit(first, first + 2, (first + 3) & 3);
    } else {
      const auto position = [&](int corner) { return points[ids[corner]]; };
      EarClipper(size, position, ears + ear_scratch_per_corner * cells.first(cell)).clip(emit);
    }
  }
};

}  // namespace

MadeCells triangulate(const Mesh& mesh, bool with_sources) {
  const bool has_polygons = cell_types_of(mesh.cells)[static_cast<int>(CellType::polygon)];
  Array<int> ears(has_polygons ? ear_scratch_per_corner * mesh.cells.connectivity.size() : 0);
  return make_cells(
      {"triangulate", 1024}, mesh.cells.count, mesh.points.size() / 3,
      with_sources ? Sources::kept : Sources::dropped,
      Triangulator{{mesh.cells, this_device()}, {mesh.points, this_device()}, write(ears)});
}

}  // namespace sluice::SLUICE_DEVICE
