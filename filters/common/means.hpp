#pragma once

// Plain means between points and cells, as floating-point numbers. They are summed as float64.

#include <sluice/algorithms/bit_field.hpp>
#include <sluice/algorithms/this_device.hpp>
#include <sluice/data/dataset.hpp>
#include <sluice/filters/common/point_shares.hpp>

namespace sluice::SLUICE_DEVICE {

/// The mean over each cell's points.
AnyArray means_at_cells(const Geometry& geometry, const AnyArray& values, int components);

/// The mean over each point's cells, without the hidden ones; NaN where none is left.
class MeansAtPoints {
 public:
  explicit MeansAtPoints(const Dataset& dataset);

  AnyArray operator()(const AnyArray& values, int components) const;

 private:
  const Dataset& dataset_;
  BitField hidden_;
  PointShares shares_;
};

/// A geometry that has a point for each cell, at the mean of its points, in float64. A grid gives a
/// grid of its kind, and a mesh a cloud.
Geometry cell_centres(const Geometry& geometry);

}  // namespace sluice::SLUICE_DEVICE
