// Many small blocks through the engine, beside VTK's filters under each of its two executives.

#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/dataflow/engine.hpp>
#include <sluice/filters/generate.hpp>
#include <sluice/io/vtk/bridge.hpp>

#include "harness.hpp"

#include <fmt/format.h>
#include <vtkContour3DLinearGrid.h>
#include <vtkDataObject.h>
#include <vtkExtractHistogram.h>
#include <vtkFlyingEdges3D.h>
#include <vtkSMPTools.h>
#include <vtkStaticCleanUnstructuredGrid.h>
#include <vtkThreadedCompositeDataPipeline.h>
#include <vtkThreshold.h>

namespace sluice::bench {
namespace {

constexpr int block_count = 1000;

/// The threaded executive runs one filter object on several blocks at once, which not all survive.
template <class Filter>
constexpr bool is_reentrant =
    std::same_as<Filter, vtkFlyingEdges3D> || std::same_as<Filter, vtkThreshold>;

Block small_blocks(Id side, GeneratedCells cells) {
  Block tree;
  for (int i = 0; i < block_count; ++i) {
    const double periods = 0.5 + 0.001 * i;
    tree.children.push_back(
        {std::to_string(i), generate({.size = {side}, .periods = periods, .cells = cells})});
  }
  return tree;
}

template <class Filter, class SetUp>
void compare(Suite& suite, const std::string& name, Id side, GeneratedCells cells, Node node,
             const SetUp& set_up) {
  const std::string job = fmt::format("{}, {} blocks of {}^3", name, block_count, side);
  if (!suite.wants(job)) return;
  const Block blocks = small_blocks(side, cells);
  node.name = "filter";
  node.settings["input"] = "blocks";
  const Graph graph{{{.name = "blocks", .source = memory_source({blocks})}, node}};
  const RunOptions options{.device = std::string(suite.device().name())};
  const auto ours = [&] { return Engine({.cache_bytes = 0}).compute(graph, "filter", options); };
  Row row{.job = job, .milliseconds = suite.time(ours), .target_ratio = 2};

  if (!suite.wants_peer()) return suite.print(row);
  const vtkSmartPointer<vtkDataObject> input = to_vtk(blocks);
  for (const bool is_threaded : {false, true}) {
    if (is_threaded && !is_reentrant<Filter>) return;
    const auto theirs = [&] {
      auto filter = vtkSmartPointer<Filter>::New();
      if (is_threaded)
        filter->SetExecutive(vtkSmartPointer<vtkThreadedCompositeDataPipeline>::New());
      filter->SetInputDataObject(input);
      filter->SetInputArrayToProcess(0, 0, 0, vtkDataObject::FIELD_ASSOCIATION_POINTS, "f");
      set_up(*filter);
      filter->Update();
      return filter;
    };
    const auto filter = theirs();
    if (filter->GetOutputDataObject(0)->GetNumberOfElements(vtkDataObject::POINT) !=
        size_of(*ours()).points) {
      throw Error(job + ": the peer makes another number of points");
    }
    row.peer = filter->GetClassName();
    row.peer_milliseconds = suite.time(theirs);
    row.remark = is_threaded ? "vtkThreadedCompositeDataPipeline" : "the default executive";
    suite.print(row);
  }
}

void compare_all(Suite& suite, Id side) {
  const Node contour{.type = "contour", .settings = {{"values", 0.1}, {"carry", "none"}}};
  const auto set_up_contour = [](auto& filter) {
    filter.SetValue(0, 0.1);
    filter.ComputeNormalsOff();
    filter.ComputeScalarsOff();
  };
  compare<vtkFlyingEdges3D>(suite, "contour", side, GeneratedCells::image, contour, set_up_contour);
  compare<vtkContour3DLinearGrid>(suite, "contour, hexahedra", side, GeneratedCells::hexahedra,
                                  contour, [&](vtkContour3DLinearGrid& filter) {
                                    set_up_contour(filter);
                                    filter.InterpolateAttributesOff();
                                  });
  compare<vtkThreshold>(suite, "threshold", side, GeneratedCells::image,
                        {.type = "threshold", .settings = {{"min", 0.8}, {"max", 2}}},
                        [](vtkThreshold& filter) {
                          filter.SetLowerThreshold(0.8);
                          filter.SetUpperThreshold(2);
                        });
  compare<vtkStaticCleanUnstructuredGrid>(suite, "merge points", side, GeneratedCells::hexahedra,
                                          {.type = "merge-points"}, [](vtkAlgorithm&) {});
  compare<vtkExtractHistogram>(suite, "histogram", side, GeneratedCells::image,
                               {.type = "histogram", .settings = {{"bins", 256}}},
                               [](vtkExtractHistogram& filter) { filter.SetBinCount(256); });
}

}  // namespace
}  // namespace sluice::bench

int main(int argc, char** argv) {
  sluice::bench::Suite suite(argc, argv);
  return suite.run([&] {
    // VTK runs on one thread unless it is told otherwise.
    vtkSMPTools::SetBackend("TBB");
    vtkSMPTools::Initialize(sluice::thread_count());
    for (const sluice::Id side : {9, 17}) sluice::bench::compare_all(suite, side);
  });
}
