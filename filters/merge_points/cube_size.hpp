#pragma once

#include <sluice/algorithms/array.hpp>

namespace sluice {

/// How many of that many points best_cube_side wants to see.
Id sample_size(Id points);

/// The side of a CubeGrid in which neighbours within `tolerance` are found soonest. Large cubes
/// mean few look-ups, and small ones few strangers to measure. `sample` holds the coordinates of
/// some of the `points` in all, picked at random. The choice affects only the speed.
double best_cube_side(const AnyArray& sample, Id points, double tolerance);

}  // namespace sluice
