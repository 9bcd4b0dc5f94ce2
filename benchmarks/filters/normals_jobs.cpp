#include <sluice/filters/normals.hpp>
#include <sluice/filters/surface.hpp>
#include <sluice/filters/threshold.hpp>

#include "inputs.hpp"

namespace sluice::bench {
namespace {

Input every_third_turned(const Input& triangles) {
  return changed(triangles, "turned", [](Dataset& dataset) {
    auto connectivity = std::get<Mesh>(dataset.geometry).cells.connectivity.as<std::int32_t>();
    const std::span<std::int32_t> ids = connectivity.host_for_writing();
    for (std::size_t i = 0; i < ids.size(); i += 9) std::swap(ids[i], ids[i + 1]);
  });
}

Input blocky(const Input& image) {
  return changed(image, "blocky",
                 [](Dataset& dataset) { dataset = surface(threshold(dataset, {.min = 0.8}), {}); });
}

std::vector<Job> jobs() {
  const NormalsOptions usual;
  const NormalsOptions as_wound{.consistent_normals = false};
  const NormalsOptions split{.split_vertices = true};
  const Input large = surface_of(gyroid(256, 4));
  const Input small = surface_of(gyroid(32, 2));
  return {
      job("normals, triangles", large, normals, usual),
      job("normals, as wound", large, normals, as_wound),
      job("normals, split", large, normals, split),
      job("normals, mixed windings", every_third_turned(large), normals, usual),
      job("normals, outward", every_third_turned(large), normals,
          NormalsOptions{.auto_orient_normals = true}),
      job("normals, shuffled", shuffled(surface_of(gyroid(160, 3))), normals, usual),
      job("normals, split quads", blocky(gyroid(192, 4)), normals, split),
      job("normals, 32^3", small, normals, usual),
      job("normals, 32^3, as wound", small, normals, as_wound),
  };
}

[[maybe_unused]] const bool added = add_jobs(jobs());

}  // namespace
}  // namespace sluice::bench
