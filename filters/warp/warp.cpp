#include <sluice/algorithms/error.hpp>
#include <sluice/filters/common/default_vectors.hpp>
#include <sluice/filters/warp/warp_kernels.hpp>

#include <fmt/format.h>

namespace sluice {
namespace {

Field point_field(const Dataset& input, const std::string& name) {
  const bool is_at_points = find_field(input.point_fields, name) != nullptr;
  const ChosenField chosen = choose_field(input, is_at_points ? "point:" + name : name);
  if (chosen.association == Association::cell) {
    throw Error(fmt::format(
        "{} is a cell field, and a warp needs values at the points; use cell-to-point first",
        chosen.field.name));
  }
  return chosen.field;
}

Displacement displacement_for(const Dataset& input, const WarpOptions& options) {
  std::string vectors = options.vectors;
  if (vectors.empty() && options.scalars.empty() && !options.normal) {
    if (const Field* found = default_vectors(input.point_fields)) vectors = found->name;
  }
  Displacement by{point_field(input, vectors.empty() ? options.scalars : vectors), options.factor};
  if (!vectors.empty()) {
    if (holds_vectors(by.field)) return by;
    throw Error(fmt::format("vectors need 2 or 3 components, and {} has {}{}", by.field.name,
                            by.field.components,
                            by.field.components == 1 ? "; give it as scalars" : ""));
  }
  if (by.field.components != 1) {
    throw Error(fmt::format("scalars need 1 component, and {} has {}{}", by.field.name,
                            by.field.components,
                            holds_vectors(by.field) ? "; give it as vectors" : ""));
  }
  const Field* normals = find_field(input.point_fields, Role::normals);
  if (options.normal) {
    by.normal = {(*options.normal)[0], (*options.normal)[1], (*options.normal)[2]};
  } else if (normals != nullptr && holds_vectors(*normals)) {
    by.normals = *normals;
  }
  return by;
}

}  // namespace

void check(const WarpOptions& options) {
  if (!options.vectors.empty() && !options.scalars.empty()) {
    throw UsageError("give vectors or scalars, not both");
  }
  if (!options.vectors.empty() && options.normal) {
    throw UsageError("normal goes with scalars, not with vectors");
  }
  if (!std::isfinite(options.factor)) {
    throw UsageError(fmt::format("factor must be finite, not {}", options.factor));
  }
  const auto [x, y, z] = options.normal.value_or(std::array<double, 3>{0, 0, 1});
  if (!std::isfinite(x + y + z) || (x == 0 && y == 0 && z == 0)) {
    throw UsageError(fmt::format("normal must be a direction, not {},{},{}", x, y, z));
  }
}

Dataset warp(const Dataset& input, const WarpOptions& options, const Device& device) {
  check(options);
  if (input.point_count() == 0 && input.point_fields.empty()) return input;
  Dataset output = keep_fields(input, options.carry);
  output.geometry = warp_on(device, input.geometry, displacement_for(input, options));
  for (Fields* fields : {&output.point_fields, &output.cell_fields}) {
    std::erase_if(*fields, [](const Field& field) { return field.role == Role::normals; });
  }
  return output;
}

}  // namespace sluice
