#include <sluice/filters/threshold.hpp>

#include "inputs.hpp"

namespace sluice::bench {
namespace {

ThresholdOptions between(Number min, Number max, IndexUse index = IndexUse::off) {
  return {.min = min, .max = max, .index = index};
}

std::vector<Job> jobs() {
  const ThresholdOptions peaks = between(0.8, 2);
  const Input ball = generated({.kind = GeneratedKind::sphere, .size = {384}});
  const Input sheet = generated({.size = {2000, 2000, 1}, .periods = 8});
  return {
      job("threshold, gyroid", gyroid(512, 2), threshold, peaks, {30, 1.8}),
      job("threshold, odd size", generated({.size = {509, 523, 499}}), threshold, peaks, {30, 1.8}),
      job("threshold, tets", tets(256, 2), threshold, peaks, {6, 2.0}),
      job("threshold, ball, no index", ball, threshold, between(0, 0.15)),
      job("threshold, ball, indexed", ball, threshold, between(0, 0.15, IndexUse::on)),
      job("threshold, uint8", stored_as(gyroid(192, 2), ValueType::uint8, 80, 128), threshold,
          between(192, 255)),
      job("threshold, int16", stored_as(gyroid(192, 2), ValueType::int16, 1000), threshold,
          between(800, 2000)),
      job("threshold, float64", stored_as(gyroid(192, 2), ValueType::float64), threshold, peaks),
      job("threshold, five fields", with_five_fields(gyroid(192, 2)), threshold, peaks),
      job("threshold, noise", generated({.kind = GeneratedKind::noise, .size = {128}}), threshold,
          between(0.1, 1)),
      job("threshold, thin", generated({.size = {3, 1000, 1000}, .periods = 2.3}), threshold,
          between(-0.5, 2)),
      job("threshold, 32^3", gyroid(32, 2), threshold, peaks),
      job("threshold, 2D image", sheet, threshold, peaks),
      job("threshold, triangles", triangles(sheet), threshold, peaks),
      job("threshold, rectilinear", rectilinear(gyroid(192, 2)), threshold, peaks),
      job("threshold, curvilinear", curvilinear(gyroid(192, 2)), threshold, peaks),
      job("threshold, hexahedra", gyroid(192, 2, GeneratedCells::hexahedra), threshold, peaks),
      job("threshold, mixed cells", mixed_cells(gyroid(128, 2)), threshold, peaks),
      job("threshold, polyhedra", polyhedra(gyroid(64, 2)), threshold, peaks),
      job("threshold, quadratic cells", quadratic_hexahedra(gyroid(97, 2)), threshold, peaks),
      job("threshold, shuffled cells", shuffled(tets(128, 2)), threshold, peaks),
      job("threshold, 32^3 cells", tets(32, 2), threshold, peaks),
  };
}

[[maybe_unused]] const bool added = add_jobs(jobs());

}  // namespace
}  // namespace sluice::bench
