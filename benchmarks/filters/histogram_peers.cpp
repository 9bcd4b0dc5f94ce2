#include <sluice/filters/histogram.hpp>

#include "vtk_peer.hpp"

#include <vtkDataArray.h>
#include <vtkImageHistogram.h>
#include <vtkPointData.h>

namespace sluice::bench {
namespace {

std::vector<Peer> peers(const Dataset& input, const HistogramOptions& options) {
  const auto set_up = [bins = static_cast<int>(options.bins)](vtkImageHistogram& filter) {
    vtkDataArray* values =
        vtkDataSet::SafeDownCast(filter.GetInput())->GetPointData()->GetScalars();
    // An array remembers its range until it changes.
    values->Modified();
    const double* range = values->GetRange();
    const double width = (range[1] - range[0]) / bins;
    filter.GenerateHistogramImageOff();
    filter.SetNumberOfBins(bins);
    filter.SetBinSpacing(width);
    filter.SetBinOrigin(range[0] + width / 2);
  };
  return {vtk_peer<vtkImageHistogram>(input, set_up, " + range")};
}

[[maybe_unused]] const bool added = add_peers(peers);

}  // namespace
}  // namespace sluice::bench
