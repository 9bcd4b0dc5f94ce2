#pragma once

#include <sluice/data/dataset.hpp>

#include <optional>

// The same points and cells as another kind of geometry, made on the host.

namespace sluice {

/// From VTK's form: the first and last index along x, then y, then z.
Extent extent_between(const int* bounds);

/// x, y and z of every point. Those of an image have `image_type`, or else its point type.
AnyArray explicit_points(const Geometry& geometry, std::optional<ValueType> image_type = {});

/// A grid's points and cells spelled out, in their order. A Mesh is returned as it is.
Mesh explicit_mesh(const Geometry& geometry);

/// The dataset with its cells in a surface's order, and pixels as quads. Throws Error if a cell is
/// a volume or is not linear.
Dataset as_surface(const Dataset& dataset);

}  // namespace sluice
