#include <sluice/filters/cell_to_point.hpp>
#include <sluice/filters/gradient.hpp>
#include <sluice/filters/point_to_cell.hpp>
#include <sluice/filters/transform.hpp>
#include <sluice/filters/warp.hpp>

#include "probe_job.hpp"
#include "vtk_peer.hpp"

#include <vtkCellDataToPointData.h>
#include <vtkGradientFilter.h>
#include <vtkImageGradient.h>
#include <vtkLineSource.h>
#include <vtkPointDataToCellData.h>
#include <vtkProbeFilter.h>
#include <vtkStaticCellLocator.h>
#include <vtkTransform.h>
#include <vtkTransformFilter.h>
#include <vtkWarpScalar.h>
#include <vtkWarpVector.h>

namespace sluice::bench {
namespace {

/// A dataset keeps the links and locators that a filter builds, so each run gets a new one, which
/// shares the arrays.
vtkSmartPointer<vtkDataSet> anew(const Dataset& dataset) {
  return to_vtk(dataset);
}

std::vector<Peer> to_points(const Dataset& input, const CellToPointOptions&) {
  return {vtk_peer<vtkCellDataToPointData>(
      input, [=](vtkCellDataToPointData& filter) { filter.SetInputDataObject(anew(input)); })};
}

std::vector<Peer> to_cells(const Dataset& input, const PointToCellOptions&) {
  return {vtk_peer<vtkPointDataToCellData>(input, [](vtkPointDataToCellData&) {})};
}

std::vector<Peer> warps(const Dataset& input, const WarpOptions& options) {
  const auto set_up = [=](auto& filter) { filter.SetScaleFactor(options.factor); };
  if (input.point_fields[0].components == 1) return {vtk_peer<vtkWarpScalar>(input, set_up)};
  return {vtk_peer<vtkWarpVector>(input, set_up)};
}

std::vector<Peer> transforms(const Dataset& input, const TransformOptions& options) {
  return {vtk_peer<vtkTransformFilter>(input, [=](vtkTransformFilter& filter) {
    const vtkNew<vtkTransform> motion;
    motion->Translate(options.translate.data());
    motion->RotateZ(options.rotate_z);
    filter.SetTransform(motion);
  })};
}

std::vector<Peer> gradients(const Dataset& input, const GradientOptions& options) {
  const bool wants_q = options.quantities[0] == Quantity::q;
  // Taking one gradient for each cell is the same as ours only where cells are simplices.
  const auto* mesh = std::get_if<Mesh>(&input.geometry);
  const bool has_simplices = mesh != nullptr && mesh->cells.uniform_type == CellType::tetrahedron;
  std::vector<Peer> peers{vtk_peer<vtkGradientFilter>(input, [=](vtkGradientFilter& filter) {
    filter.SetInputDataObject(anew(input));
    filter.SetInputScalars(vtkDataObject::FIELD_ASSOCIATION_POINTS, "f");
    filter.SetComputeGradient(!wants_q);
    filter.SetComputeQCriterion(wants_q);
    filter.SetFasterApproximation(has_simplices);
  })};
  if (!wants_q && std::holds_alternative<Image>(input.geometry)) {
    peers.push_back(vtk_peer<vtkImageGradient>(
        input, [](vtkImageGradient& filter) { filter.SetDimensionality(3); }));
  }
  return peers;
}

std::vector<Peer> probes(const Dataset& input, const ProbeJob& job) {
  const vtkNew<vtkLineSource> line;
  const ProbeOptions along = job.line_in(input);
  line->SetPoint1(along.line->data());
  line->SetPoint2(along.line->data() + 3);
  line->SetResolution(static_cast<int>(along.samples) - 1);
  line->SetOutputPointsPrecision(vtkAlgorithm::DOUBLE_PRECISION);
  line->Update();
  vtkSmartPointer<vtkDataObject> at = line->GetOutputDataObject(0);
  if (job.lattice > 0) at = to_vtk(Dataset{job.lattice_in(input)});
  const auto with = [&](bool has_cell_locator) {
    return [=](vtkProbeFilter& filter) {
      filter.SetInputDataObject(at);
      filter.SetSourceData(anew(input));
      if (has_cell_locator) filter.SetCellLocator(vtkNew<vtkStaticCellLocator>());
    };
  };
  std::vector<Peer> peers{vtk_peer<vtkProbeFilter>(input, with(false))};
  if (job.lattice == 0)
    peers.push_back(vtk_peer<vtkProbeFilter>(input, with(true), " + cell locator"));
  return peers;
}

[[maybe_unused]] const bool added = add_peers(to_points) && add_peers(to_cells) &&
                                    add_peers(warps) && add_peers(transforms) &&
                                    add_peers(gradients) && add_peers(probes);

}  // namespace
}  // namespace sluice::bench
