#include <sluice/filters/contour.hpp>

#include "vtk_peer.hpp"

#include <vtkContour3DLinearGrid.h>
#include <vtkContourFilter.h>
#include <vtkFlyingEdges2D.h>
#include <vtkFlyingEdges3D.h>

namespace sluice::bench {
namespace {

template <class Filter, class SetUp>
Peer contour_peer(const Dataset& input, const ContourOptions& options, SetUp set_up) {
  const bool carries = !options.carry.names.has_value();
  return vtk_peer<Filter>(input, [=](Filter& filter) {
    for (int i = 0; i < std::ssize(options.values); ++i)
      filter.SetValue(i, static_cast<double>(options.values[i]));
    filter.SetComputeScalars(carries);
    if constexpr (requires { filter.SetComputeNormals(true); })
      filter.SetComputeNormals(options.normals);
    if constexpr (requires { filter.SetInterpolateAttributes(true); })
      filter.SetInterpolateAttributes(carries);
    set_up(filter);
  });
}

std::vector<Peer> peers(const Dataset& input, const ContourOptions& options) {
  const auto as_it_is = [](vtkAlgorithm&) {};
  if (const auto* image = std::get_if<Image>(&input.geometry)) {
    return {image->extent.dimension() == 3
                ? contour_peer<vtkFlyingEdges3D>(input, options, as_it_is)
                : contour_peer<vtkFlyingEdges2D>(input, options, as_it_is)};
  }
  if (!vtkContour3DLinearGrid::CanFullyProcessDataObject(to_vtk(input), "f")) {
    return {contour_peer<vtkContourFilter>(input, options, as_it_is)};
  }
  if (options.index == IndexUse::off) {
    return {contour_peer<vtkContour3DLinearGrid>(input, options, as_it_is)};
  }
  // The filter holds the tree. Like our index, it is built in the warm-up and then kept.
  const auto filter = vtkSmartPointer<vtkContour3DLinearGrid>::New();
  filter->SetInputData(to_vtk(input));
  filter->SetValue(0, static_cast<double>(options.values.at(0)));
  filter->UseScalarTreeOn();
  filter->InterpolateAttributesOff();
  filter->ComputeScalarsOff();
  use_our_threads();
  return {{"vtkContour3DLinearGrid + vtkSpanSpace", [=] {
             filter->Modified();
             filter->Update();
             return sizes_of(*filter);
           }}};
}

[[maybe_unused]] const bool added = add_peers(peers);

}  // namespace
}  // namespace sluice::bench
