#include <sluice/filters/merge_points.hpp>

#include "vtk_peer.hpp"

#include <vtkStaticCleanPolyData.h>
#include <vtkStaticCleanUnstructuredGrid.h>

namespace sluice::bench {
namespace {

std::vector<Peer> peers(const Dataset& input, const MergePointsOptions& options) {
  const auto set_up = [=](auto& filter) {
    filter.ToleranceIsAbsoluteOn();
    filter.SetAbsoluteTolerance(options.tolerance);
    filter.SetAveragePointData(options.average);
  };
  if (!std::get<Mesh>(input.geometry).is_surface) {
    return {vtk_peer<vtkStaticCleanUnstructuredGrid>(input, set_up)};
  }
  return {vtk_peer<vtkStaticCleanPolyData>(input, [=](vtkStaticCleanPolyData& filter) {
    set_up(filter);
    filter.ConvertPolysToLinesOff();
    filter.ConvertLinesToPointsOff();
  })};
}

[[maybe_unused]] const bool added = add_peers(peers);

}  // namespace
}  // namespace sluice::bench
