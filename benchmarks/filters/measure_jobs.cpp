#include <sluice/filters/connectivity.hpp>
#include <sluice/filters/measure.hpp>
#include <sluice/filters/threshold.hpp>

#include "inputs.hpp"

namespace sluice::bench {
namespace {

Input labelled_pores(const Input& image, double min) {
  return changed(image, "labelled pores", [=](Dataset& dataset) {
    dataset = connectivity(threshold(dataset, {.min = min}), {});
  });
}

/// So that no cell is a parallelepiped.
Input bent(const Input& mesh) {
  return changed(mesh, "bent", [](Dataset& dataset) {
    auto points = std::get<Mesh>(dataset.geometry).points.as<float>();
    const std::span<float> xyz = points.host_for_writing();
    for (std::size_t i = 0; i < xyz.size(); i += 3) xyz[i] += xyz[i + 1] * xyz[i + 2] / 256;
  });
}

std::vector<Job> jobs() {
  const MeasureOptions all;
  const MeasureOptions by_region{"region"};
  const Input noise = generated({.kind = GeneratedKind::noise, .size = {200}});
  const Input surface = surface_of(gyroid(256, 4));
  return {
      job("measure, image", gyroid(160, 2), measure, all),
      job("measure, uint8, five fields",
          with_five_fields(stored_as(gyroid(96, 2), ValueType::uint8, 80, 128)), measure, all),
      job("measure, rectilinear", rectilinear(gyroid(96, 2)), measure, all),
      job("measure, curvilinear", curvilinear(gyroid(96, 2)), measure, all),
      job("measure, 2D image", generated({.size = {1000, 1000, 1}}), measure, all),
      job("measure, by large regions", labelled_pores(gyroid(320, 4), 1.42), measure, by_region),
      job("measure, by 50,000 regions", labelled_pores(noise, 0.25), measure, by_region),
      job("measure, tets", tets(96, 2), measure, all),
      job("measure, shuffled cells", shuffled(tets(96, 2)), measure, all),
      job("measure, bent hexahedra", bent(gyroid(96, 2, GeneratedCells::hexahedra)), measure, all),
      job("measure, mixed cells", mixed_cells(gyroid(80, 2)), measure, all),
      job("measure, polyhedra", polyhedra(gyroid(32, 2)), measure, all),
      job("measure, quadratic hexahedra", quadratic_hexahedra(gyroid(81, 2)), measure, all),
      job("measure, quadratic tets", gyroid(65, 2, GeneratedCells::quadratic_tetrahedra), measure,
          all),
      job("measure, triangles", surface, measure, all),
      job("measure, 32^3", gyroid(32, 2), measure, all),
      job("measure, 32^3 triangles", surface_of(gyroid(32, 2)), measure, all),
  };
}

[[maybe_unused]] const bool added = add_jobs(jobs());

}  // namespace
}  // namespace sluice::bench
