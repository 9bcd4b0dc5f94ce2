// The VTK classes, beside the plain C++ calls and the stock filters that they replace. Each run
// makes a new algorithm, and takes a VTK object to a VTK object.

#include <sluice/data/cell_lists.hpp>
#include <sluice/data/host_arrays.hpp>
#include <sluice/filters/contour.hpp>
#include <sluice/filters/generate.hpp>
#include <sluice/filters/histogram.hpp>
#include <sluice/filters/merge_points.hpp>
#include <sluice/filters/threshold.hpp>
#include <sluice/io/vtk/bridge.hpp>
#include <sluice/vtk/vtkSluiceContour.h>
#include <sluice/vtk/vtkSluiceHistogram.h>
#include <sluice/vtk/vtkSluiceMergePoints.h>
#include <sluice/vtk/vtkSluiceThreshold.h>

#include "harness.hpp"

#include <fmt/format.h>
#include <vtkDataSet.h>
#include <vtkSMPTools.h>

namespace sluice::bench {
namespace {

Dataset triangles_apart(Id size) {
  const Dataset surface = contour(generate({.size = {size}}), {.values = {0.1}});
  const Mesh& mesh = std::get<Mesh>(surface.geometry);
  const IdView ids(mesh.cells.connectivity);
  const Id count = mesh.cells.connectivity.size();
  Array<float> corners(3 * count);
  float* corner = corners.write(cpu());
  const float* points = mesh.points.as<float>().read(cpu());
  for (Id at = 0; at < count; ++at) corner = std::copy_n(points + 3 * ids[at], 3, corner);
  return {Mesh{corners,
               Cells::uniform(CellType::triangle, 3, multiples(1, count, ValueType::int32)), true}};
}

template <class Ours>
void time_class(Suite& suite, const std::string& job, FunctionRef<Dataset()> make,
                FunctionRef<void(typename Ours::Superclass*)> set_up, const auto& call) {
  if (!suite.wants(job)) return;
  const auto object = to_vtk(make());
  // As the classes see it: memory that may change, of which nothing is remembered.
  const Dataset input = from_vtk(object);
  const auto through = [&]<class Algorithm>() {
    return suite.time([&] {
      auto algorithm = vtkSmartPointer<Algorithm>::New();
      set_up(algorithm);
      algorithm->SetInputDataObject(object);
      algorithm->Update();
      return algorithm;
    });
  };
  const double plain = suite.time([&] { return call(input); });
  Row row{.job = job, .milliseconds = through.template operator()<Ours>(), .target_ratio = 1};
  row.peer = vtkNew<typename Ours::Superclass>()->GetClassName();
  if (suite.wants_peer())
    row.peer_milliseconds = through.template operator()<typename Ours::Superclass>();
  row.remark =
      fmt::format("C++ call {:.3f} ms, {:+.0f}%", plain, 100 * (row.milliseconds / plain - 1));
  suite.print(row);
}

void time_size(Suite& suite, Id size) {
  const auto image = [=] { return generate({.size = {size}}); };
  const auto tets = [=] {
    return generate({.size = {size / 2}, .cells = GeneratedCells::tetrahedra});
  };
  const auto time_both = [&](const std::string& input, FunctionRef<Dataset()> make) {
    time_class<vtkSluiceContour>(
        suite, "contour, " + input, make,
        [](vtkContourFilter* filter) {
          filter->SetValue(0, 0.1);
          filter->ComputeNormalsOff();
          filter->FastModeOn();
        },
        [](const Dataset& data) { return contour(data, {.values = {0.1}}); });
    time_class<vtkSluiceThreshold>(
        suite, "threshold, " + input, make,
        [](vtkThreshold* filter) { filter->SetLowerThreshold(0.8); },
        [](const Dataset& data) { return threshold(data, {.min = 0.8}); });
  };
  time_both(fmt::format("{}^3", size), image);
  time_both(fmt::format("{}^3 in tets", size / 2), tets);
  time_class<vtkSluiceMergePoints>(
      suite, fmt::format("merge points, {}^3", size), [=] { return triangles_apart(size); },
      [](vtkStaticCleanPolyData*) {}, [](const Dataset& data) { return merge_points(data, {}); });
  time_class<vtkSluiceHistogram>(
      suite, fmt::format("histogram, {}^3", size), image,
      [](vtkExtractHistogram* filter) { filter->SetBinCount(256); },
      [](const Dataset& data) { return histogram(data, {.bins = 256}); });
}

}  // namespace
}  // namespace sluice::bench

int main(int argc, char** argv) {
  using namespace sluice::bench;
  vtkSMPTools::SetBackend("TBB");
  Suite suite(argc, argv);
  return suite.run([&] {
    for (const sluice::Id size : {8, 32, 512}) time_size(suite, size);
  });
}
