#include <sluice/filters/measure.hpp>

#include "vtk_peer.hpp"

#include <vtkCellData.h>
#include <vtkCellSizeFilter.h>
#include <vtkFeatureEdges.h>
#include <vtkIntegrateAttributes.h>
#include <vtkPointDataToCellData.h>

namespace sluice::bench {
namespace {

constexpr auto as_it_is = [](auto&) {};

template <class Filter>
vtkDataArray* cell_array(const Output& output, const std::string& name) {
  Filter* filter = *std::static_pointer_cast<const vtkSmartPointer<Filter>>(output.data);
  return vtkDataSet::SafeDownCast(filter->GetOutputDataObject(0))
      ->GetCellData()
      ->GetArray(name.c_str());
}

/// VTK has no such filter, so this is what its users write: each cell's size and mean from two
/// filters, and a loop that adds them to their rows.
Peer grouping_peer(const Dataset& input, const std::string& by) {
  const Peer sizes = vtk_peer<vtkCellSizeFilter>(input, as_it_is);
  const Peer means = vtk_peer<vtkPointDataToCellData>(input, as_it_is);
  return {"vtkCellSizeFilter + means", [=] {
            const Output with_sizes = sizes.run();
            const Output with_means = means.run();
            vtkDataArray* keys = cell_array<vtkCellSizeFilter>(with_sizes, by);
            vtkDataArray* volumes = cell_array<vtkCellSizeFilter>(with_sizes, "Volume");
            vtkDataArray* values = cell_array<vtkPointDataToCellData>(with_means, "f");
            const auto rows = std::make_shared<std::vector<std::array<double, 4>>>();
            for (Id cell = 0; cell < with_sizes.cells; ++cell) {
              const auto row = static_cast<std::size_t>(keys->GetTuple1(cell));
              if (row >= rows->size()) rows->resize(row + 1, {0, 0, HUGE_VAL, -HUGE_VAL});
              const double size = volumes->GetTuple1(cell);
              const double value = values->GetTuple1(cell);
              auto& [volume, integral, min, max] = (*rows)[row];
              volume += size;
              integral += size * value;
              min = std::min(min, value);
              max = std::max(max, value);
            }
            return Output{rows, 0, std::ssize(*rows)};
          }};
}

/// VTK finds no ranges or enclosed volume here.
std::vector<Peer> peers(const Dataset& input, const MeasureOptions& options) {
  if (!options.by.empty()) return {grouping_peer(input, options.by)};
  const Peer integrals = vtk_peer<vtkIntegrateAttributes>(input, as_it_is);
  const Mesh* mesh = std::get_if<Mesh>(&input.geometry);
  if (mesh == nullptr || !mesh->is_surface) return {integrals};
  const Peer open_edges = vtk_peer<vtkFeatureEdges>(input, [](vtkFeatureEdges& filter) {
    filter.ExtractAllEdgeTypesOff();
    filter.BoundaryEdgesOn();
    filter.ColoringOff();
  });
  return {{integrals.name + " + edges", [=] {
             open_edges.run();
             return integrals.run();
           }}};
}

[[maybe_unused]] const bool added = add_peers(peers);

}  // namespace
}  // namespace sluice::bench
