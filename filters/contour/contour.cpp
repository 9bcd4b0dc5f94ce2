#include <sluice/algorithms/error.hpp>
#include <sluice/filters/common/field_range.hpp>
#include <sluice/filters/contour/contour_kernels.hpp>

#include <fmt/format.h>

#include <cmath>

namespace sluice {
namespace {

constexpr int most_values = 10'000;

}  // namespace

void check(const ContourOptions& options) {
  if (options.count && !options.values.empty()) throw UsageError("give values or count, not both");
  if (options.count && (*options.count < 1 || *options.count > most_values)) {
    throw UsageError(
        fmt::format("count must be from 1 to {}, not {}", most_values, *options.count));
  }
  if (std::ssize(options.values) > most_values) {
    throw UsageError(fmt::format("there are {} values, and the limit is {}", options.values.size(),
                                 most_values));
  }
  for (const Number value : options.values) {
    if (!std::isfinite(value)) {
      throw UsageError(
          fmt::format("values must be finite, and {} is not", static_cast<double>(value)));
    }
  }
}

std::vector<Number> spread_values(int count, Number min, Number max) {
  std::vector<Number> values;
  for (int step = 1; step <= count; ++step)
    values.push_back(min + (max - min) * step / (count + 1));
  return values;
}

ChosenField choose_point_values(const Dataset& dataset, const std::string& field,
                                Component component, std::string_view filter) {
  ChosenField chosen = choose_field(dataset, field, component);
  if (chosen.association == Association::cell) {
    throw Error(fmt::format(
        "{} is a cell field, and a {} needs values at the points; use cell-to-point first",
        chosen.field.name, filter));
  }
  if (chosen.component.kind == Component::Kind::all ||
      chosen.component.kind == Component::Kind::any) {
    throw Error(fmt::format("a {} takes one component of {}; choose 0 to {} or magnitude", filter,
                            chosen.field.name, chosen.field.components - 1));
  }
  return chosen;
}

Dataset contour(const Dataset& input, const ContourOptions& options, const Device& device) {
  check(options);
  const ChosenField chosen =
      choose_point_values(input, options.field, options.component, "contour");
  ContourOptions settled = options;
  if (options.values.empty()) {
    const ValueRange range = finite_range(input, chosen, device).value_or(ValueRange{0, 0});
    settled.values = spread_values(options.count.value_or(1), range.min, range.max);
  }
  return contour_on(device, keep_fields(input, options.carry), chosen, settled);
}

}  // namespace sluice
