#include <sluice/filters/merge_points.hpp>

#include "inputs.hpp"

#include <numeric>
#include <random>

namespace sluice::bench {
namespace {

Cells unshared_cells(CellType type, int size, Id points) {
  Array<std::int32_t> ids(points);
  std::iota(ids.write(cpu()), ids.write(cpu()) + points, 0);
  return Cells::uniform(type, size, ids);
}

/// Gives each cell of a uniform mesh points of its own, and drops the fields.
Input unshared(const Input& input) {
  return changed(input, "unshared", [](Dataset& dataset) {
    const auto& [points, cells, is_surface] = std::get<Mesh>(dataset.geometry);
    const float* in = points.as<float>().read(cpu());
    Array<float> copies(3 * cells.connectivity.size());
    float* out = copies.write(cpu());
    const auto ids = cells.connectivity.as<std::int32_t>();
    for (const Id point : ids.host()) {
      out = std::copy_n(in + 3 * point, 3, out);
    }
    dataset = {Mesh{copies,
                    unshared_cells(cells.uniform_type, cells.uniform_size, copies.size() / 3),
                    is_surface}};
  });
}

Input soup(Id size, double periods) {
  return unshared(surface_of(gyroid(size, periods)));
}

Input with_points(const Input& input, const std::string& how, void (*change)(std::span<float>)) {
  return changed(input, how, [=](Dataset& dataset) {
    change(std::get<Mesh>(dataset.geometry).points.as<float>().host_for_writing());
  });
}

void jitter(std::span<float> coordinates) {
  std::mt19937 random(1);
  for (float& x : coordinates) x += std::uniform_real_distribution(-1e-4F, 1e-4F)(random);
}

/// About one point per unit of volume.
void scatter(std::span<float> coordinates) {
  std::mt19937 random(1);
  const float side = std::cbrt(static_cast<float>(coordinates.size()) / 3);
  for (float& x : coordinates) x = std::uniform_real_distribution(0.0F, side)(random);
}

void line_up(std::span<float> coordinates) {
  for (std::size_t i = 0; i < coordinates.size(); ++i) {
    coordinates[i] = i % 3 == 0 ? 0.25F * static_cast<float>(i) : 0;
  }
}

Input vertices(Id count) {
  return {std::to_string(count) + " vertices", [=] {
            return Dataset{
                Mesh{Array<float>(3 * count), unshared_cells(CellType::vertex, 1, count), true}};
          }};
}

Input in_float64(const Input& mesh) {
  return changed(mesh, "float64 points", [](Dataset& dataset) {
    AnyArray& points = std::get<Mesh>(dataset.geometry).points;
    Array<double> wide(points.size());
    std::ranges::copy(points.as<float>().host(), wide.write(cpu()));
    points = wide;
  });
}

std::vector<Job> jobs() {
  const MergePointsOptions exact;
  const auto within = [](double tolerance) { return MergePointsOptions{tolerance}; };
  const Input medium = soup(160, 3);
  const Input jittered = with_points(medium, "jittered", jitter);
  const Input cloud = with_points(vertices(2'000'000), "scattered", scatter);
  const auto stray = [](std::span<float> coordinates) { coordinates[0] = 3000; };
  return {
      job("merge points, soup", soup(512, 8), merge_points, exact, {8, 4.5}),
      job("merge points, odd size",
          unshared(surface_of(generated({.size = {509, 523, 499}, .periods = 8}))), merge_points,
          exact, {8, 4.5}),
      job("merge points, float64", in_float64(medium), merge_points, exact),
      job("merge points, shuffled", unshared(shuffled(surface_of(gyroid(160, 3)))), merge_points,
          exact),
      job("merge points, nothing to merge", surface_of(gyroid(256, 4)), merge_points, exact),
      job("merge points, average of five fields", with_five_fields(medium), merge_points,
          MergePointsOptions{.average = true}),
      job("merge points, hexahedra", unshared(gyroid(80, 2, GeneratedCells::hexahedra)),
          merge_points, exact),
      job("merge points, 32^3", soup(32, 2), merge_points, exact),
      job("merge points, tolerance, 32^3", soup(32, 2), merge_points, within(1e-3), {3}),
      job("merge points, tolerance, jitter", jittered, merge_points, within(1e-3), {3}),
      job("merge points, tolerance, outlier", with_points(jittered, "outlier", stray), merge_points,
          within(1e-3), {3}),
      job("merge points, tolerance, small", medium, merge_points, within(1e-3), {3}),
      job("merge points, tolerance, a cell", medium, merge_points, within(1), {3}),
      job("merge points, tolerance, ten cells", medium, merge_points, within(10), {3}),
      job("merge points, tolerance, the mesh", soup(16, 1), merge_points, within(30), {3}),
      job("merge points, tolerance, sparse cloud", cloud, merge_points, within(0.1), {3}),
      job("merge points, tolerance, dense cloud", cloud, merge_points, within(1), {3}),
      job("merge points, tolerance, chain", with_points(vertices(2'000'000), "chain", line_up),
          merge_points, within(1), {3}),
  };
}

[[maybe_unused]] const bool added = add_jobs(jobs());

}  // namespace
}  // namespace sluice::bench
