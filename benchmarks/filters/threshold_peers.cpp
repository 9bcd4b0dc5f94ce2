#include <sluice/filters/threshold.hpp>

#include "vtk_peer.hpp"

#include <vtkThreshold.h>

namespace sluice::bench {
namespace {

std::vector<Peer> peers(const Dataset& input, const ThresholdOptions& options) {
  return {vtk_peer<vtkThreshold>(input, [=](vtkThreshold& filter) {
    filter.SetLowerThreshold(static_cast<double>(*options.min));
    filter.SetUpperThreshold(static_cast<double>(*options.max));
  })};
}

[[maybe_unused]] const bool added = add_peers(peers);

}  // namespace
}  // namespace sluice::bench
