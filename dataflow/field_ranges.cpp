#include <sluice/dataflow/field_ranges.hpp>

#include <fmt/format.h>

namespace sluice {

std::string describe(const ChosenField& chosen) {
  const std::string& name = chosen.field.name;
  if (chosen.component.kind == Component::Kind::magnitude) return "the magnitude of " + name;
  if (chosen.component.kind != Component::Kind::index || chosen.field.components == 1) return name;
  return fmt::format("component {} of {}", chosen.component.index, name);
}

std::string describe_extremes(const std::string& what, const Extremes& extremes, ValueType type) {
  if (extremes.empty()) return what + " has no finite value";
  return fmt::format("{} ranges from {} to {}", what, format_number(extremes.min, type),
                     format_number(extremes.max, type));
}

}  // namespace sluice
