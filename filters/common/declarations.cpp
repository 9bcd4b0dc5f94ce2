#include <sluice/dataflow/field_ranges.hpp>
#include <sluice/filters/common/component_range.hpp>
#include <sluice/filters/common/declarations.hpp>

namespace sluice {

Extremes field_extremes(const Dataset& block, const std::string& field, Component component,
                        const Device& device) {
  const auto range = range_of_components(block, choose_field(block, field, component), device);
  return range ? Extremes{range->min, range->max} : Extremes{};
}

std::string describe_range(Datasets blocks, const std::string& field, Component component,
                           const Device& device) {
  Extremes extremes;
  for (const Dataset* block : blocks) {
    extremes.include(field_extremes(*block, field, component, device));
  }
  const ChosenField chosen = choose_field(*blocks.front(), field, component);
  return describe_extremes(describe(chosen), extremes, chosen.field.values.type());
}

}  // namespace sluice
