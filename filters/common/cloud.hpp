#pragma once

#include <sluice/filters/common/subset.hpp>

namespace sluice::SLUICE_DEVICE {

/// Gives a cloud of points with no cells a vertex at each point, for a filter that works on cells.
/// Any other dataset stays as it is.
inline Dataset with_vertices(Dataset dataset) {
  auto* mesh = std::get_if<Mesh>(&dataset.geometry);
  if (mesh == nullptr || mesh->cells.count > 0 || mesh->points.empty()) return dataset;
  mesh->cells = vertex_cells(dataset.point_count());
  dataset.cell_fields.clear();
  return dataset;
}

}  // namespace sluice::SLUICE_DEVICE
