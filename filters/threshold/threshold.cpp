#include <sluice/algorithms/error.hpp>
#include <sluice/filters/threshold/threshold_kernels.hpp>

#include <fmt/format.h>

#include <cmath>

namespace sluice {

void check(const ThresholdOptions& options) {
  if (std::isnan(options.min.value_or(0)) || std::isnan(options.max.value_or(0))) {
    throw UsageError("min and max must be numbers, not NaN; invert keeps the cells with NaN");
  }
  if (options.min && options.max && *options.min > *options.max) {
    throw UsageError(fmt::format("min ({}) is above max ({}); swap them, or use invert",
                                 static_cast<double>(*options.min),
                                 static_cast<double>(*options.max)));
  }
}

Dataset threshold(const Dataset& input, const ThresholdOptions& options, const Device& device) {
  check(options);
  const ChosenField chosen = choose_field(input, options.field, options.component);
  ThresholdOptions settled = options;
  if (chosen.association == Association::cell && options.keep == Keep::points) {
    throw Error(
        fmt::format("keep = points needs a point field, and {} is a cell field; use "
                    "cell-to-point first, or keep = all",
                    chosen.field.name));
  }
  if (chosen.association == Association::point && input.cell_count() == 0 &&
      input.point_count() > 0) {
    settled.keep = Keep::points;
  }
  return threshold_on(device, keep_fields(input, options.carry), chosen, settled);
}

}  // namespace sluice
