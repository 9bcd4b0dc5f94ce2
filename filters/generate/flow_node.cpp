// A stand-in for a finite-volume solver's output, whose derivatives are known.

#include <sluice/dataflow/declare.hpp>
#include <sluice/filters/calculator.hpp>
#include <sluice/filters/generate.hpp>
#include <sluice/filters/point_to_cell.hpp>
#include <sluice/filters/transform.hpp>

#include <fmt/format.h>

#include <numbers>
#include <numeric>

namespace sluice {
namespace {

struct FlowOptions {
  int size = 33;
  GeneratedCells cells = GeneratedCells::image;
  int steps = 5;
};

class TaylorGreenFlow final : public Source {
 public:
  explicit TaylorGreenFlow(const FlowOptions& options) : options_(options) {}

  std::vector<double> times() const override {
    std::vector<double> times(options_.steps);
    std::iota(times.begin(), times.end(), 0);
    return times;
  }

  std::optional<std::string> fingerprint(std::size_t step) const override {
    return fmt::format("flow {} {} {}", options_.size, static_cast<int>(options_.cells), step);
  }

  Block read(const ReadRequest& request) const override {
    const Dataset grid = transform(generate({.size = {options_.size}, .cells = options_.cells}),
                                   {.scale = {2 * std::numbers::pi / (options_.size - 1)}});
    // The term in f, which is 0, puts the formula on the cells.
    const std::string velocity = fmt::format(
        "exp(-{} / 10) * cos(z) * [sin(x) * cos(y), -cos(x) * sin(y), 0 * f]", request.step);
    return {.dataset = calculator(point_to_cell(grid), {velocity, "U", FieldNames::none()})};
  }

 private:
  FlowOptions options_;
};

std::shared_ptr<const Source> open_flow(const FlowOptions& options) {
  return std::make_shared<TaylorGreenFlow>(options);
}

const Registration node =
    Declare<FlowOptions>("generate-flow",
                         "Makes a series of decaying Taylor-Green vortices, with the cell field U")
        .parameter("size", &FlowOptions::size, "The points along every axis, from 0 to 2 pi")
        .at_least(2)
        .choice("cells", &FlowOptions::cells, {"image", "hexahedra", "tetrahedra"},
                "An image, or explicit cells")
        .parameter("steps", &FlowOptions::steps, "At the times 0, 1, 2 and so on")
        .at_least(1)
        .at_most(100'000)
        .reads(open_flow);

}  // namespace
}  // namespace sluice
