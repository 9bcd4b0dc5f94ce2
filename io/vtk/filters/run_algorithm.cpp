#include <sluice/algorithms/cpu/threads.hpp>
#include <sluice/data/validate.hpp>
#include <sluice/filters/common/cell_reader.hpp>
#include <sluice/filters/common/roles.hpp>
#include <sluice/filters/common/selection.hpp>
#include <sluice/filters/common/vector.hpp>
#include <sluice/io/vtk/bridge.hpp>
#include <sluice/io/vtk/filters/stock_filter.hpp>
#include <sluice/io/vtk/formats/session.hpp>

#include <vtkAlgorithm.h>
#include <vtkDataSet.h>
#include <vtkStaticPointLocator.h>

namespace sluice::io {
namespace {

/// The last cell that uses each point, or else the first of all.
std::vector<Id> cell_at_each_point(const Dataset& dataset) {
  std::vector<Id> cells(dataset.point_count());
  const CellReader reader(dataset.geometry, cpu());
  for (Id id = 0, count = dataset.cell_count(); id < count; ++id) {
    const Cell cell = reader[id];
    for (Id n = 0; n < cell.size(); ++n) cells[cell[n]] = id;
  }
  return cells;
}

void take_nearest_fields(Dataset& output, const Dataset& input) {
  output.global_fields = input.global_fields;
  output.point_fields = output.cell_fields = {};
  if (input.point_fields.empty() && input.cell_fields.empty()) return;
  const vtkNew<vtkStaticPointLocator> locator;
  locator->SetDataSet(to_vtk(Dataset{input.geometry}));
  locator->BuildLocator();
  const auto nearest_to = [&](const Vector& place) {
    return std::max<Id>(locator->FindClosestPoint(std::array{place.x, place.y, place.z}.data()), 0);
  };
  const auto carried = [](const Fields& fields, Id count, FunctionRef<Id(Id)> source_of) {
    Array<Id> sources(fields.empty() ? 0 : count);
    Id* out = sources.write(cpu());
    on_cpu::for_each({"find nearest", 256}, sources.size(), [=](Id i) { out[i] = source_of(i); });
    Fields result = on_cpu::gather_tuples(fields, sources);
    adapt_roles(result);
    return result;
  };

  const PointReader points(std::get<Mesh>(output.geometry).points, cpu());
  const CellReader cells(output.geometry, cpu());
  const std::vector<Id> cell_at = cell_at_each_point(input);
  output.point_fields = carried(input.point_fields, output.point_count(),
                                [&](Id point) { return nearest_to(points[point]); });
  output.cell_fields = carried(input.cell_fields, output.cell_count(), [&](Id id) {
    const Cell cell = cells[id];
    Vector sum;
    for (Id n = 0; n < cell.size(); ++n) sum = sum + points[cell[n]];
    return cell_at[nearest_to(sum * (1 / static_cast<double>(cell.size())))];
  });
}

}  // namespace

Dataset run_algorithm(vtkAlgorithm* algorithm, const Dataset& input, StockFields fields) {
  if (input.point_count() == 0) return input;
  const bool keeps_fields = fields == StockFields::from_filter;
  Dataset output;
  {
    VtkSession session(Warnings::remark);
    algorithm->SetInputDataObject(to_vtk(keeps_fields ? input : Dataset{input.geometry}));
    output = from_vtk(vtkDataSet::SafeDownCast(session.update(algorithm)), Lending::frozen);
  }
  validate(output);
  if (!keeps_fields) take_nearest_fields(output, input);
  return output;
}

}  // namespace sluice::io
