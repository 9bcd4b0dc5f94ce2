#include <sluice/filters/normals.hpp>

#include "vtk_peer.hpp"

#include <vtkPolyDataNormals.h>

namespace sluice::bench {
namespace {

std::vector<Peer> peers(const Dataset& input, const NormalsOptions& options) {
  return {vtk_peer<vtkPolyDataNormals>(input, [=](vtkPolyDataNormals& filter) {
    filter.SetComputePointNormals(options.point_normals);
    filter.SetComputeCellNormals(options.cell_normals);
    filter.SetConsistency(options.consistent_normals);
    filter.SetAutoOrientNormals(options.auto_orient_normals);
    filter.SetSplitting(options.split_vertices);
    filter.SetFeatureAngle(options.feature_angle);
  })};
}

[[maybe_unused]] const bool added = add_peers(peers);

}  // namespace
}  // namespace sluice::bench
