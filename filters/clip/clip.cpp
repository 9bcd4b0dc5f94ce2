#include <sluice/algorithms/error.hpp>
#include <sluice/filters/clip/clip_kernels.hpp>
#include <sluice/filters/common/field_range.hpp>
#include <sluice/filters/contour/contour_kernels.hpp>

#include <fmt/ranges.h>

namespace sluice {
namespace {

/// A side that is infinitely far away cuts nothing.
std::vector<Plane> sides_of(const std::array<double, 6>& box, const Geometry& geometry) {
  std::vector<Plane> planes;
  for (std::size_t side = 0; side < box.size(); ++side) {
    const double inward = side % 2 == 0 ? 1 : -1;
    std::array<double, 3> normal{};
    normal[side / 2] = inward;
    if (std::isfinite(box[side]))
      planes.emplace_back(as_vector(normal), inward * box[side], geometry);
  }
  return planes;
}

ClipRegion region_of(const Dataset& input, const ClipOptions& options, const Device& device) {
  if (options.box) return {.planes = sides_of(*options.box, input.geometry)};
  if (!clips_by_field(options)) {
    const Vector normal = well_scaled(options.normal.value_or(std::array{1.0, 0.0, 0.0}));
    const auto origin = options.origin ? *options.origin : reach_of(input, normal, device).centre();
    return {.planes = {Plane(normal, dot(normal, as_vector(origin)), input.geometry)}};
  }
  const ChosenField chosen = choose_point_values(input, options.field, options.component, "clip");
  if (options.value) return {chosen, *options.value};
  const ValueRange range = finite_range(input, chosen, device).value_or(ValueRange{0, 0});
  return {chosen, spread_values(1, range.min, range.max).front()};
}

void check_box(const std::array<double, 6>& box) {
  for (std::size_t side = 0; side < box.size(); side += 2) {
    if (box[side] < box[side + 1]) continue;
    throw UsageError(
        fmt::format("box {} has no inside; it is the least and greatest x, the least and greatest "
                    "y, and then z",
                    fmt::join(box, ",")));
  }
  if (std::ranges::none_of(box, [](double side) { return std::isfinite(side); }))
    throw UsageError("box needs at least one finite side");
}

}  // namespace

bool clips_by_field(const ClipOptions& options) {
  return !options.field.empty() || options.value || options.component != Component{};
}

void check(const ClipOptions& options) {
  const std::array cuts{clips_by_field(options), options.origin || options.normal,
                        options.box.has_value()};
  if (std::ranges::count(cuts, true) > 1)
    throw UsageError("give field and value, or origin and normal, or box; not several of them");
  if (options.value && !std::isfinite(*options.value)) {
    throw UsageError(
        fmt::format("value must be finite, and {} is not", static_cast<double>(*options.value)));
  }
  if (options.origin) check_position(*options.origin, "origin");
  if (options.normal) check_direction(*options.normal, "normal");
  if (options.box) check_box(*options.box);
}

Dataset clip(const Dataset& input, const ClipOptions& options, const Device& device) {
  check(options);
  ClipRegion region = region_of(input, options, device);
  region.is_inverted = options.invert;
  return clip_on(device, keep_fields(input, options.carry), region);
}

}  // namespace sluice
