#include <sluice/filters/common/declarations.hpp>
#include <sluice/filters/common/field_range.hpp>

#include <fmt/format.h>

namespace sluice {

Extremes field_extremes(const Dataset& block, const std::string& field, Component component,
                        const Device& device) {
  ChosenField chosen = choose_field(block, field, component);
  const bool takes_each = chosen.component.kind == Component::Kind::all ||
                          chosen.component.kind == Component::Kind::any;
  Extremes extremes;
  for (int i = 0; i < (takes_each ? chosen.field.components : 1); ++i) {
    if (takes_each) chosen.component = Component::at(i);
    if (const auto range = finite_range(block, chosen, device)) {
      extremes.include({range->min, range->max});
    }
  }
  return extremes;
}

std::string describe_range(Datasets blocks, const std::string& field, Component component,
                           const Device& device) {
  Extremes extremes;
  for (const Dataset* block : blocks) {
    extremes.include(field_extremes(*block, field, component, device));
  }
  const ChosenField chosen = choose_field(*blocks.front(), field, component);
  std::string name = chosen.field.name;
  if (chosen.component.kind == Component::Kind::magnitude) name = "the magnitude of " + name;
  if (chosen.component.kind == Component::Kind::index && chosen.field.components > 1) {
    name = fmt::format("component {} of {}", chosen.component.index, name);
  }
  if (extremes.empty()) return name + " has no finite value";
  const ValueType type = chosen.field.values.type();
  return fmt::format("{} ranges from {} to {}", name, format_number(extremes.min, type),
                     format_number(extremes.max, type));
}

}  // namespace sluice
