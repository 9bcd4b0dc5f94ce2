#pragma once

// What warp and transform share.

#include <sluice/algorithms/for_each_lane.hpp>
#include <sluice/filters/common/grid_points.hpp>
#include <sluice/filters/common/grid_runs.hpp>
#include <sluice/filters/common/real_values.hpp>

namespace sluice::SLUICE_DEVICE {

/// `change(Id index, Vector triple)` for each triple.
template <class Real, class Change>
AnyArray changed_triples(const Array<Real>& triples, const Change& change) {
  Array<Real> result(triples.size());
  const Real* in = read(triples);
  Real* out = write(result);
  constexpr Id run = is_gpu ? 1 : 1024;
  const Id count = triples.size() / 3;
  for_each({"move points", 4}, divide_rounding_up(count, run), [=] SLUICE_WORKLET(Id index) {
    const Id first = index * run;
    for_each_lane(is_gpu ? 1 : std::min(count - first, Id{run}), [=](Id lane) {
      store_triple(out, first + lane, change(first + lane, load_triple(in, first + lane)));
    });
  });
  return result;
}

namespace detail {

template <class Real, class Move>
AnyArray moved_grid_points(const Geometry& grid, const Move& move) {
  const Extent& extent = *extent_of(grid);
  Array<Real> result(3 * extent.point_count());
  const GridPoints points(grid);
  const GridPoints::View view = read(points);
  Real* out = write(result);
  for_each_grid_run("move points", Lattice(extent).size(), [=] SLUICE_WORKLET(const GridRun& run) {
    const auto [i, j, k] = run.index;
    for (Id n = 0; n < run.length; ++n) {
      const Id point = run.first + n;
      store_triple(out, point, move(point, view.position(i + n, j, k, point)));
    }
  });
  return result;
}

}  // namespace detail

/// The geometry with each point at `move(Id point, Vector position)`. Any grid becomes curvilinear.
/// `type` is that of the new points, which explicit points already have.
template <class Move>
Geometry with_moved_points(const Geometry& geometry, ValueType type, const Move& move) {
  const auto* mesh = std::get_if<Mesh>(&geometry);
  const auto* curvilinear = std::get_if<CurvilinearGrid>(&geometry);
  const AnyArray points = with_real_type(type, [&]<class Real>() {
    if (mesh == nullptr && curvilinear == nullptr) {
      return detail::moved_grid_points<Real>(geometry, move);
    }
    return changed_triples((mesh != nullptr ? mesh->points : curvilinear->points).as<Real>(), move);
  });
  if (mesh != nullptr) return Mesh{points, mesh->cells, mesh->is_surface};
  return CurvilinearGrid{*extent_of(geometry), points};
}

/// Pixels and voxels have to lie along the axes, so they become quads and hexahedra.
Cells without_boxes(const Cells& cells);

}  // namespace sluice::SLUICE_DEVICE
