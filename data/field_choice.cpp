#include <sluice/algorithms/error.hpp>
#include <sluice/data/field_choice.hpp>
#include <sluice/data/piece_marks.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace sluice {
namespace {

constexpr std::array associations{Association::point, Association::cell};

std::string qualified(Association association, const std::string& name) {
  return (association == Association::point ? "point:" : "cell:") + name;
}

bool is_always_kept(const std::string& name) {
  return name == ghost::field_name || name == piece_marks;
}

template <class Predicate>
std::vector<ChosenField> fields_where(const Dataset& dataset, Predicate predicate) {
  std::vector<ChosenField> found;
  for (const Association association : associations) {
    for (const Field& field : dataset.fields(association)) {
      if (predicate(association, field)) found.push_back({field, association, {}});
    }
  }
  return found;
}

std::string list_fields(const Dataset& dataset) {
  std::vector<std::string> names;
  for (const Association association : associations) {
    for (const Field& field : dataset.fields(association)) {
      if (field.name == piece_marks) continue;
      const bool is_both = find_field(dataset.point_fields, field.name) != nullptr &&
                           find_field(dataset.cell_fields, field.name) != nullptr;
      names.push_back(is_both ? qualified(association, field.name) : field.name);
    }
  }
  if (names.empty()) return "the data has no fields";
  return fmt::format("the fields are {}", fmt::join(names, ", "));
}

std::vector<ChosenField> fields_named(const Dataset& dataset, const std::string& name) {
  auto found = fields_where(dataset, [&](Association association, const Field& field) {
    return field.name == name || qualified(association, field.name) == name;
  });
  if (found.empty()) {
    throw Error(fmt::format("no field is named '{}'; {}", name, list_fields(dataset)));
  }
  return found;
}

ChosenField named_field(const Dataset& dataset, const std::string& name) {
  const auto found = fields_named(dataset, name);
  if (found.size() > 1) {
    throw Error(
        fmt::format("'{0}' is both a point and a cell field; say point:{0} or cell:{0}", name));
  }
  return found.front();
}

ChosenField default_field(const Dataset& dataset) {
  const auto active = fields_where(
      dataset, [](Association, const Field& field) { return field.role == Role::scalars; });
  if (!active.empty()) return active.front();
  const auto found = fields_where(
      dataset, [](Association, const Field& field) { return !is_always_kept(field.name); });
  if (found.size() == 1) return found.front();
  if (found.empty()) throw Error("a field is needed, and the data has none");
  throw Error(fmt::format("name a field, since none is active; {}", list_fields(dataset)));
}

Component settle(const Field& field, Component component) {
  using Kind = Component::Kind;
  if (component.kind == Kind::index &&
      (component.index < 0 || component.index >= field.components)) {
    throw Error(field.components == 1
                    ? fmt::format("{} has 1 component, so there is no component {}; choose 0 or "
                                  "magnitude",
                                  field.name, component.index)
                    : fmt::format("{} has {} components, so there is no component {}; choose 0 to "
                                  "{} or magnitude",
                                  field.name, field.components, component.index,
                                  field.components - 1));
  }
  if (field.components == 1 && component.kind != Kind::magnitude) return Component::at(0);
  return component.kind == Kind::automatic ? Component{Kind::magnitude} : component;
}

}  // namespace

bool FieldNames::contains(Association association, const std::string& name) const {
  return !names || is_always_kept(name) || names->contains(name) ||
         names->contains(qualified(association, name));
}

ChosenField choose_field(const Dataset& dataset, const std::string& name, Component component) {
  ChosenField chosen = name.empty() ? default_field(dataset) : named_field(dataset, name);
  if (chosen.field.holds_strings()) {
    throw Error(
        fmt::format("{} holds strings, not numbers; {}", chosen.field.name, list_fields(dataset)));
  }
  chosen.component = settle(chosen.field, component);
  return chosen;
}

Dataset keep_fields(const Dataset& dataset, const FieldNames& kept) {
  if (!kept.names) return dataset;
  for (const std::string& name : *kept.names) fields_named(dataset, name);
  const auto only_kept = [&](Association association) {
    Fields fields = dataset.fields(association);
    std::erase_if(fields, [&](const Field& field) {
      // Higher-order cells have no shape without these.
      const bool shapes_cells =
          field.role == Role::higher_order_degrees || field.role == Role::rational_weights;
      return !shapes_cells && !kept.contains(association, field.name);
    });
    return fields;
  };
  return {dataset.geometry, only_kept(Association::point), only_kept(Association::cell),
          dataset.global_fields};
}

}  // namespace sluice
