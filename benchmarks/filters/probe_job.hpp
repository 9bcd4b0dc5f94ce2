#pragma once

#include <sluice/filters/probe.hpp>

namespace sluice::bench {

/// Samples along the diagonal of a dataset, or on a lattice around it.
struct ProbeJob {
  /// Its points along each axis; 0 for the line.
  Id lattice = 0;

  /// From the first point to the last, which in the generated inputs are opposite corners.
  ProbeOptions line_in(const Dataset& dataset) const {
    std::array<double, 6> ends{};
    const Id last = dataset.point_count() - 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (const auto* mesh = std::get_if<Mesh>(&dataset.geometry)) {
        ends[3 + axis] = static_cast<double>(mesh->points.value_at(3 * last + axis));
      } else if (const auto* grid = std::get_if<RectilinearGrid>(&dataset.geometry)) {
        ends[3 + axis] =
            static_cast<double>(grid->coordinates[axis].value_at(grid->extent.size[axis] - 1));
      } else {
        ends[3 + axis] = static_cast<double>(extent_of(dataset.geometry)->size[axis] - 1);
      }
    }
    // Off the cells' own diagonals.
    ends[0] = 0.1 * ends[3];
    ends[1] = 0.23 * ends[4];
    return {{}, ends, 1000};
  }

  Image lattice_in(const Dataset& dataset) const {
    const std::array<double, 6> ends = *line_in(dataset).line;
    const auto steps = static_cast<double>(lattice);
    return {{{lattice, lattice, lattice}},
            {0.1, 0.2, 0.3},
            {ends[3] / steps, ends[4] / steps, ends[5] / steps}};
  }
};

}  // namespace sluice::bench
