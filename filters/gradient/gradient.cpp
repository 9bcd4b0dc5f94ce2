#include <sluice/algorithms/error.hpp>
#include <sluice/filters/common/default_vectors.hpp>
#include <sluice/filters/common/new_fields.hpp>
#include <sluice/filters/common/real_values.hpp>
#include <sluice/filters/gradient/gradient_kernels.hpp>

#include <fmt/format.h>

namespace sluice {
namespace {

int components_of(Quantity quantity, const Field& field) {
  if (quantity == Quantity::gradient) return 3 * field.components;
  if (!holds_vectors(field)) {
    throw Error(fmt::format("{} needs a vector of 2 or 3 components, and {} has {}",
                            quantity_names[static_cast<int>(quantity)], field.name,
                            field.components));
  }
  return quantity == Quantity::vorticity ? 3 : 1;
}

ChosenField field_for(const Dataset& input, const GradientOptions& options) {
  if (takes_default_vectors(options)) {
    for (const Association association : {Association::point, Association::cell}) {
      const Field* found = default_vectors(input.fields(association));
      if (found != nullptr && holds_vectors(*found)) return {*found, association, {}};
    }
  }
  return choose_field(input, options.field);
}

}  // namespace

bool takes_default_vectors(const GradientOptions& options) {
  const auto needs_vectors = [](Quantity quantity) { return quantity != Quantity::gradient; };
  return options.field.empty() && std::ranges::any_of(options.quantities, needs_vectors);
}

void check(const GradientOptions& options) {
  if (options.quantities.empty()) {
    throw UsageError("quantities needs one of gradient, divergence, vorticity and q");
  }
}

Dataset gradient(const Dataset& input, const GradientOptions& options, const Device& device) {
  check(options);
  if (input.point_count() == 0 && input.point_fields.empty() && input.cell_fields.empty())
    return input;
  const ChosenField chosen = field_for(input, options);
  const Field& field = chosen.field;
  Dataset output = keep_fields(input, options.carry);
  Derivatives arrays;
  for (const Quantity quantity : options.quantities) {
    arrays[static_cast<int>(quantity)] = AnyArray(
        real_type_for(field.values.type()), field.tuple_count() * components_of(quantity, field));
  }
  if (field.tuple_count() > 0) {
    const bool is_grid = extent_of(input.geometry) != nullptr;
    arrays =
        (is_grid ? differentiate_grid_on : differentiate_mesh_on)(device, input, chosen, arrays);
  }
  for (const Quantity quantity : options.quantities) {
    const auto index = static_cast<int>(quantity);
    add_result(output, chosen.association,
               {quantity_names[index], arrays[index], components_of(quantity, field)});
  }
  return output;
}

}  // namespace sluice
