#include <sluice/filters/clip.hpp>
#include <sluice/filters/crop.hpp>
#include <sluice/filters/slice.hpp>
#include <sluice/filters/surface.hpp>

#include "cutting.hpp"
#include "vtk_peer.hpp"

#include <vtkDataSetSurfaceFilter.h>
#include <vtkExtractVOI.h>
#include <vtkFlyingEdgesPlaneCutter.h>
#include <vtkGeometryFilter.h>
#include <vtkPlane.h>
#include <vtkPlaneCutter.h>
#include <vtkTableBasedClipDataSet.h>
#include <vtkThreshold.h>

namespace sluice::bench {
namespace {

vtkSmartPointer<vtkPlane> plane_of(const double* origin, const std::array<double, 3>& normal) {
  auto plane = vtkSmartPointer<vtkPlane>::New();
  plane->SetOrigin(origin);
  plane->SetNormal(normal.data());
  return plane;
}

std::vector<Peer> surface_peers(const Dataset& input, const SurfaceOptions&) {
  std::vector<Peer> peers{vtk_peer<vtkGeometryFilter>(input, [](auto&) {})};
  if (extent_of(input.geometry) != nullptr)
    peers.push_back(vtk_peer<vtkDataSetSurfaceFilter>(input, [](auto&) {}));
  return peers;
}

std::vector<Peer> chain_peers(const Dataset& input, const SurfaceOfThreshold& options) {
  const auto set_up = [=](vtkGeometryFilter& filter) {
    const vtkNew<vtkThreshold> first;
    first->SetInputDataObject(filter.GetInputDataObject(0, 0));
    first->SetLowerThreshold(static_cast<double>(*options.threshold.min));
    first->SetUpperThreshold(static_cast<double>(*options.threshold.max));
    filter.SetInputConnection(first->GetOutputPort());
  };
  return {vtk_peer<vtkGeometryFilter>(input, set_up, " of vtkThreshold")};
}

std::vector<Peer> clip_peers(const Dataset& input, const ClipOptions& options) {
  return {vtk_peer<vtkTableBasedClipDataSet>(input, [=](vtkTableBasedClipDataSet& filter) {
    if (options.value) return filter.SetValue(static_cast<double>(*options.value));
    filter.SetClipFunction(plane_of(options.origin->data(), *options.normal));
  })};
}

std::vector<Peer> slice_peers(const Dataset& input, const SliceOptions& options) {
  std::array<double, 3> centre{};
  to_vtk(input)->GetCenter(centre.data());
  const auto plane = plane_of(centre.data(), options.normal);
  std::vector<Peer> peers{vtk_peer<vtkPlaneCutter>(input, [=](vtkPlaneCutter& filter) {
    filter.SetPlane(plane);
    filter.BuildTreeOff();
    filter.SetMergePoints(std::holds_alternative<Mesh>(input.geometry));
  })};
  if (std::holds_alternative<Image>(input.geometry)) {
    peers.push_back(vtk_peer<vtkFlyingEdgesPlaneCutter>(
        input, [=](vtkFlyingEdgesPlaneCutter& filter) { filter.SetPlane(plane); }));
  }
  return peers;
}

std::vector<Peer> crop_peers(const Dataset& input, const CropOptions& options) {
  return {vtk_peer<vtkExtractVOI>(input, [=](vtkExtractVOI& filter) {
    const auto stride = static_cast<int>(options.stride.front());
    filter.SetSampleRate(stride, stride, stride);
    if (!options.extent) return;
    std::array<int, 6> extent{};
    std::ranges::transform(*options.extent, extent.begin(),
                           [](Id i) { return static_cast<int>(i); });
    filter.SetVOI(extent.data());
  })};
}

[[maybe_unused]] const bool added = add_peers(surface_peers) && add_peers(chain_peers) &&
                                    add_peers(clip_peers) && add_peers(slice_peers) &&
                                    add_peers(crop_peers);

}  // namespace
}  // namespace sluice::bench
