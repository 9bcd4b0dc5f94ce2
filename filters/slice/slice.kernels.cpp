// A mesh's distances are stored and contoured. A grid's follow from its indices, and so need not
// be.

#include <sluice/filters/common/cell_lists.hpp>
#include <sluice/filters/common/grid.hpp>
#include <sluice/filters/contour/contour_kernels.hpp>
#include <sluice/filters/slice/plane_heights.hpp>
#include <sluice/filters/slice/slice_kernels.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

Dataset slice_mesh(const Dataset& mesh, const Vector& gradient, const std::vector<double>& levels) {
  require_subdivision(cell_types_of(std::get<Mesh>(mesh.geometry).cells), "slice");
  ContourOptions options{.index = IndexUse::off};
  for (const double level : levels) options.values.push_back(level - levels.front());
  const Field heights{.values = heights_above({gradient, levels.front(), mesh.geometry}, mesh)};
  return contour_on(this_device(), mesh, {heights, Association::point, Component::at(0)}, options);
}

Dataset slice_grid(const Dataset& grid, const Vector& gradient, const std::vector<double>& levels) {
  const HiddenGridCells hidden(grid);
  const Extras extras{!grid.point_fields.empty(), !grid.cell_fields.empty(), false};
  std::vector<LevelSet> sets;
  sets.reserve(levels.size());
  for (const double level : levels) {
    sets.push_back(contour_grid(grid.geometry, {}, hidden,
                                sides_of_plane(grid, {gradient, level, grid.geometry}), extras));
  }
  return join_level_sets(grid, sets, "");
}

Dataset slice(const Dataset& input, const Vector& gradient, const std::vector<double>& levels) {
  if (extent_of(input.geometry) != nullptr && input.point_count() > 1)
    return slice_grid(input, gradient, levels);
  return slice_mesh(as_mesh(input), gradient, levels);
}

SLUICE_IMPLEMENT(slice_on, slice);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
