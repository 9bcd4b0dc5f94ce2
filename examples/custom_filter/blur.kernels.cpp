#include "blur.hpp"

#include <sluice/data/worklets/for_each_cell.hpp>
#include <sluice/data/worklets/for_each_point.hpp>
#include <sluice/data/worklets/for_each_tuple.hpp>

namespace sluice::SLUICE_DEVICE {
namespace {

Dataset add_means(Dataset dataset, const Field& field) {
  const FieldView values = read_tuples(field);

  Array<double> cell_means(dataset.cell_count());
  double* of_cell = write(cell_means);
  for_each_cell("mean of points", dataset.geometry, [=] SLUICE_WORKLET(const Cell& cell) {
    double sum = 0;
    for (Id n = 0; n < cell.size(); ++n) sum += values[cell[n]][0];
    of_cell[cell.id()] = sum / cell.size();
  });

  Array<double> point_means(dataset.point_count());
  double* of_point = write(point_means);
  for_each_point("mean of cells", dataset.geometry, [=] SLUICE_WORKLET(Id point, IdSpan cells) {
    double sum = 0;
    for (const Id cell : cells) sum += of_cell[cell];
    of_point[point] = cells.size() > 0 ? sum / cells.size() : values[point][0];
  });

  set_field(dataset.cell_fields, {.name = "mean", .values = cell_means});
  set_field(dataset.point_fields, {.name = "blurred", .values = point_means});
  return dataset;
}

SLUICE_IMPLEMENT(add_means_on, add_means);

}  // namespace
}  // namespace sluice::SLUICE_DEVICE
