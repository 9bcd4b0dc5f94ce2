#include <sluice/io/vtk/filters/stock_filter.hpp>
#include <sluice/io/vtk/filters/surfaces.hpp>

#include SLUICE_VTK_HEADER(vtkWindowedSincPolyDataFilter.h)

namespace sluice {

struct SmoothOptions {
  int n_iter = 20;
  double pass_band = 0.1;
  bool boundary_smoothing = true;
  bool feature_smoothing = false;
  bool non_manifold_smoothing = false;
  double feature_angle = 45;
  double edge_angle = 15;
  FieldNames carry;
};

namespace {

using Options = SmoothOptions;

Dataset smooth(const Dataset& input, const Options& options, const Device& device) {
  return io::reshape_surface(input, options.carry, [&](const Dataset& surface) {
    return options.n_iter == 0 ? surface : run_in_vtk(surface, options, device);
  });
}

// Taubin's low-pass filter, where VTK's plain Laplacian one would shrink the surface.
const StockFilter<class vtkWindowedSincPolyDataFilter, Options> node(
    Declare<Options>("smooth", "Smooths a dataset's surface without shrinking it, through VTK")
        .parameter("n_iter", &Options::n_iter, "The number of iterations")
        .at_least(0)
        .at_most(10'000)
        .parameter("pass_band", &Options::pass_band, "The lower it is, the smoother the result")
        .at_least(0)
        .at_most(2)
        .parameter("boundary_smoothing", &Options::boundary_smoothing,
                   "Lets points move along open edges")
        .parameter("feature_smoothing", &Options::feature_smoothing,
                   "Keeps sharp edges, and smooths only along them")
        .parameter("non_manifold_smoothing", &Options::non_manifold_smoothing,
                   "Also moves points where more than two polygons share an edge")
        .parameter("feature_angle", &Options::feature_angle,
                   "The degrees beyond which an edge is sharp")
        .at_least(0)
        .at_most(180)
        .parameter("edge_angle", &Options::edge_angle,
                   "The degrees beyond which a bend in an open or sharp edge stays fixed")
        .at_least(0)
        .at_most(180)
        .carry(&Options::carry),
    [](auto& filter, const Options& options) {
      filter.SetNumberOfIterations(options.n_iter);
      filter.SetPassBand(options.pass_band);
      filter.SetBoundarySmoothing(options.boundary_smoothing);
      filter.SetFeatureEdgeSmoothing(options.feature_smoothing);
      filter.SetNonManifoldSmoothing(options.non_manifold_smoothing);
      filter.SetFeatureAngle(options.feature_angle);
      filter.SetEdgeAngle(options.edge_angle);
    },
    {.apply = smooth});

}  // namespace
}  // namespace sluice
