// cell-to-point, point-to-cell, warp, transform, calculator, gradient and probe.

#include <sluice/filters/calculator.hpp>
#include <sluice/filters/cell_to_point.hpp>
#include <sluice/filters/gradient.hpp>
#include <sluice/filters/point_to_cell.hpp>
#include <sluice/filters/transform.hpp>
#include <sluice/filters/warp.hpp>

#include "inputs.hpp"
#include "probe_job.hpp"

namespace sluice::bench {
namespace {

using Inputs = std::vector<std::pair<std::string, Input>>;

Input on_cells(const Input& input) {
  return changed(input, "on cells", [](Dataset& dataset) { dataset = point_to_cell(dataset); });
}

/// With the vectors `f` alone.
Input flow(const Input& input) {
  return changed(input, "flow", [](Dataset& dataset) {
    dataset = calculator(dataset, {"[f, f * f, 1 - f]", "f"});
  });
}

Inputs usual_inputs() {
  return {{"32^3", gyroid(32, 2)},   {"32^3 cells", tets(32, 2)},
          {"image", gyroid(256, 2)}, {"curvilinear", curvilinear(gyroid(128, 2))},
          {"tets", tets(96, 2)},     {"mixed cells", mixed_cells(gyroid(96, 2))}};
}

Job probe_job(const std::string& name, const Input& input, const ProbeJob& options) {
  return {name, input, {}, options, [options](const Dataset& dataset, const Device& device) {
            const std::array blocks{&dataset};
            if (options.lattice == 0)
              return output_of(probe(blocks, options.line_in(dataset), device));
            const Dataset at{options.lattice_in(dataset)};
            return output_of(resample(blocks, std::array{&at}, {}, device)[0]);
          }};
}

void add_for_scalars(std::vector<Job>& jobs, const std::string& name, const Input& input) {
  jobs.push_back(job("point-to-cell, " + name, input, point_to_cell, PointToCellOptions{}));
  jobs.push_back(job("gradient, " + name, input, gradient, GradientOptions{}));
  jobs.push_back(probe_job("probe, line, " + name, input, {}));
  jobs.push_back(probe_job("probe, lattice, " + name, input, {name.starts_with("32^3") ? 32 : 64}));
  jobs.push_back(
      job("cell-to-point, " + name, on_cells(input), cell_to_point, CellToPointOptions{}));
}

void add_formulas(std::vector<Job>& jobs, const std::string& name, const Input& input) {
  // NumPy reads these too.
  for (const auto& [kind, expression] : std::vector<std::pair<std::string, std::string>>{
           {"linear", "1.8 * f + 32"},
           {"energy", "g0 / 0.4 + 0.5 * f * dot(g4, g4)"},
           {"magnitude", "mag(g4)"},
           {"choice", "where((f > 0) & (g0 < 0.5), g1, g2 - g3)"},
           {"waves", "sin(9 * f) * exp(-g0**2) + log(1 + g1)"}}) {
    jobs.push_back(job(std::string("calculator, ").append(kind).append(", ").append(name),
                       with_five_fields(input), calculator, CalculatorOptions{expression}));
  }
}

std::vector<Job> jobs() {
  std::vector<Job> all;
  for (const auto& [name, input] : usual_inputs()) {
    add_for_scalars(all, name, input);
    const Input vectors = flow(input);
    all.push_back(
        job("gradient, Q, " + name, vectors, gradient, GradientOptions{"f", {Quantity::q}}));
    all.push_back(job("warp, " + name, vectors, warp, WarpOptions{.factor = 0.5}));
    all.push_back(job("transform, " + name, vectors, transform,
                      TransformOptions{.rotate_z = 30, .translate = {1, 2, 3}}));
  }
  add_for_scalars(all, "shuffled cells", shuffled(tets(64, 2)));
  add_for_scalars(all, "quadratic cells", quadratic_hexahedra(gyroid(65, 2)));
  add_for_scalars(all, "rectilinear int16",
                  rectilinear(stored_as(gyroid(128, 2), ValueType::int16, 1000)));
  all.push_back(job("warp, by scalars", generated({.size = {2000, 2000, 1}}), warp, WarpOptions{}));
  add_formulas(all, "32^3", gyroid(32, 2));
  add_formulas(all, "256^3", gyroid(256, 2));
  return all;
}

[[maybe_unused]] const bool added = add_jobs(jobs());

}  // namespace
}  // namespace sluice::bench
