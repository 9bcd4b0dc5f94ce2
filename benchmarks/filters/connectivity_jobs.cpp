#include <sluice/filters/connectivity.hpp>
#include <sluice/filters/threshold.hpp>

#include "inputs.hpp"

namespace sluice::bench {
namespace {

Input above(double min, const Input& input) {
  return changed(input, "above " + std::to_string(min),
                 [=](Dataset& dataset) { dataset = threshold(dataset, {.min = min}); });
}

std::vector<Job> jobs() {
  const ConnectivityOptions all;
  const ConnectivityOptions largest{.keep = KeptRegions::largest};
  const Input pores = above(1.2, gyroid(320, 8));
  const Input surface = surface_of(gyroid(256, 4));
  return {
      job("connectivity, voxels", pores, connectivity, all),
      job("connectivity, largest", pores, connectivity, largest),
      job("connectivity, faces", pores, connectivity, ConnectivityOptions{.join = Join::face}),
      job("connectivity, noise",
          above(0.25, generated({.kind = GeneratedKind::noise, .size = {160}})), connectivity, all),
      job("connectivity, triangles", surface, connectivity, all),
      job("connectivity, edges", surface, connectivity, ConnectivityOptions{.join = Join::face}),
      job("connectivity, tets", above(0.8, tets(128, 2)), connectivity, all),
      job("connectivity, shuffled cells", shuffled(above(0.8, tets(128, 2))), connectivity, all),
      job("connectivity, mixed cells", mixed_cells(gyroid(96, 2)), connectivity, all),
      job("connectivity, 32^3", above(0.8, gyroid(32, 2)), connectivity, all),
      job("connectivity, 32^3 triangles", surface_of(gyroid(32, 2)), connectivity, largest),
  };
}

[[maybe_unused]] const bool added = add_jobs(jobs());

}  // namespace
}  // namespace sluice::bench
