#include <sluice/io/vtk/filters/stock_filter.hpp>
#include <sluice/io/vtk/filters/surfaces.hpp>

#include SLUICE_VTK_HEADER(vtkQuadricDecimation.h)

namespace sluice {

struct DecimateOptions {
  double target_reduction = 0.5;
  bool volume_preservation = true;
  double boundary_weight = 1;
  FieldNames carry;
};

namespace {

using Options = DecimateOptions;

Dataset decimate(const Dataset& input, const Options& options, const Device& device) {
  return io::collapse_edges(input, options.carry, [&](const Dataset& triangles) {
    return run_in_vtk(triangles, options, device);
  });
}

// By quadrics, since vtkDecimatePro only removes points, and so shrinks whatever is convex.
const StockFilter<class vtkQuadricDecimation, Options> node(
    Declare<Options>("decimate", "Gives a dataset's surface fewer triangles, through VTK")
        .parameter("target_reduction", &Options::target_reduction,
                   "The fraction of the triangles to remove")
        .at_least(0)
        .at_most(1)
        .parameter("volume_preservation", &Options::volume_preservation,
                   "Places points so that the enclosed volume stays")
        .parameter("boundary_weight", &Options::boundary_weight, "How firmly open edges stay put")
        .at_least(0)
        .carry(&Options::carry),
    [](auto& filter, const Options& options) {
      filter.SetTargetReduction(options.target_reduction);
      filter.SetVolumePreservation(options.volume_preservation);
      filter.SetBoundaryWeightFactor(options.boundary_weight);
    },
    {.apply = decimate, .fields = StockFields::from_nearest});

}  // namespace
}  // namespace sluice
