#include <sluice/filters/contour.hpp>

#include "inputs.hpp"

namespace sluice::bench {
namespace {

ContourOptions at(Number value, IndexUse index = IndexUse::off) {
  return {.values = {value}, .carry = FieldNames::none(), .index = index};
}

/// Writing to the field drops its index, and an isovalue out of range leaves only building it.
Job index_job(std::string name, Input input) {
  return {.name = std::move(name),
          .input = std::move(input),
          .run = [](const Dataset& dataset, const Device& device) {
            dataset.point_fields[0].values.bytes().write(device);
            return output_of(contour(dataset, at(-1, IndexUse::on), device));
          }};
}

std::vector<Job> jobs() {
  const Input odd = generated({.size = {509, 523, 499}});
  const Input ball = generated({.kind = GeneratedKind::sphere, .size = {512}});
  const Input ball_of_tets = generated(
      {.kind = GeneratedKind::sphere, .size = {256}, .cells = GeneratedCells::tetrahedra});
  const Input sheet = generated({.size = {2000, 2000, 1}, .periods = 8});
  const ContourOptions full{.values = {0.1}, .normals = true, .index = IndexUse::off};
  ContourOptions several = at(0);
  several.values = {-1, -0.5, 0.1, 0.5, 1};
  return {
      job("contour, sparse", gyroid(512, 2), contour, at(0.1), {6, 0.8}),
      job("contour, sparse, odd size", odd, contour, at(0.1), {6, 0.8}),
      job("contour, dense", gyroid(512, 16), contour, at(0.1), {3, 3.0}),
      job("contour, dense, odd size", generated({.size = {509, 523, 499}, .periods = 16}), contour,
          at(0.1), {3, 3.0}),
      job("contour, tets", tets(256, 2), contour, at(0.1), {4, 2.5}),
      job("contour, ball, no index", ball, contour, at(0.25)),
      job("contour, ball, indexed", ball, contour, at(0.25, IndexUse::on)),
      index_job("contour, ball, building the index", ball),
      job("contour, ball in tets, no index", ball_of_tets, contour, at(0.25)),
      job("contour, ball in tets, indexed", ball_of_tets, contour, at(0.25, IndexUse::on), {4}),
      index_job("contour, ball in tets, building the index", ball_of_tets),
      job("contour, uint8", stored_as(gyroid(384, 4), ValueType::uint8, 80, 128), contour,
          at(136.5)),
      job("contour, uint8 with ties", stored_as(gyroid(384, 4), ValueType::uint8, 80, 128), contour,
          at(136)),
      job("contour, int16 with ties", stored_as(gyroid(384, 4), ValueType::int16, 1000), contour,
          at(100)),
      job("contour, float64", stored_as(gyroid(384, 4), ValueType::float64), contour, at(0.1)),
      job("contour, five values", gyroid(256, 2), contour, several),
      job("contour, normals and five fields", with_five_fields(gyroid(256, 4)), contour, full),
      job("contour, noise", generated({.kind = GeneratedKind::noise, .size = {128}}), contour,
          at(0.5)),
      job("contour, thin", generated({.size = {3, 1000, 1000}, .periods = 2.3}), contour, at(0.1)),
      job("contour, 32^3", gyroid(32, 2), contour, at(0.1)),
      job("contour, 2D image", sheet, contour, at(0.1)),
      job("contour, triangles", triangles(sheet), contour, at(0.1)),
      job("contour, rectilinear", rectilinear(gyroid(192, 2)), contour, at(0.1)),
      job("contour, curvilinear", curvilinear(gyroid(192, 2)), contour, at(0.1)),
      job("contour, hexahedra", gyroid(192, 2, GeneratedCells::hexahedra), contour, at(0.1)),
      job("contour, mixed cells", mixed_cells(gyroid(128, 2)), contour, at(0.1)),
      job("contour, polyhedra", polyhedra(gyroid(64, 2)), contour, at(0.1)),
      job("contour, quadratic cells", quadratic_hexahedra(gyroid(97, 2)), contour, at(0.1)),
      job("contour, shuffled cells", shuffled(tets(128, 2)), contour, at(0.1)),
      job("contour, cells, normals and five fields", with_five_fields(tets(128, 2)), contour, full),
      job("contour, 32^3 cells", tets(32, 2), contour, at(0.1)),
  };
}

[[maybe_unused]] const bool added = add_jobs(jobs());

}  // namespace
}  // namespace sluice::bench
