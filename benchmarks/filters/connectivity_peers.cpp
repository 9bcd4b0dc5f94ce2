#include <sluice/filters/connectivity.hpp>

#include "vtk_peer.hpp"

#include <vtkConnectivityFilter.h>
#include <vtkPolyDataConnectivityFilter.h>
#include <vtkPolyDataEdgeConnectivityFilter.h>

namespace sluice::bench {
namespace {

/// VTK cannot join 3D cells by their faces, so there the peer does the easier job.
std::vector<Peer> peers(const Dataset& input, const ConnectivityOptions& options) {
  const auto set_up = [=](auto& filter) {
    filter.SetExtractionMode(options.keep == KeptRegions::all ? VTK_EXTRACT_ALL_REGIONS
                                                              : VTK_EXTRACT_LARGEST_REGION);
    filter.ColorRegionsOn();
  };
  const bool joins_faces = options.join == Join::face;
  if (!std::get<Mesh>(input.geometry).is_surface)
    return {vtk_peer<vtkConnectivityFilter>(input, set_up, joins_faces ? ", points" : "")};
  if (joins_faces) return {vtk_peer<vtkPolyDataEdgeConnectivityFilter>(input, set_up)};
  return {vtk_peer<vtkConnectivityFilter>(input, set_up),
          vtk_peer<vtkPolyDataConnectivityFilter>(input, set_up)};
}

[[maybe_unused]] const bool added = add_peers(peers);

}  // namespace
}  // namespace sluice::bench
