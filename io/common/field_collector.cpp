#include <sluice/data/host_arrays.hpp>
#include <sluice/io/common/field_collector.hpp>
#include <sluice/io/common/messages.hpp>

#include <fmt/format.h>

namespace sluice::io {
namespace {

/// What VTK called its ghost flags before version 6.3, when they held the number of the layer.
constexpr std::string_view old_ghost_name = "vtkGhostLevels";

bool wants_default(const FieldNames& fields) {
  return fields.names && fields.names->contains("");
}

void settle_ghosts(Fields& fields) {
  for (Field& field : fields) {
    if (field.holds_strings() || field.components != 1) continue;
    if (field.name == ghost::field_name) {
      field.values = converted(field.values, ValueType::uint8);
    } else if (field.name == old_ghost_name && field.values.type() == ValueType::uint8 &&
               find_field(fields, ghost::field_name) == nullptr) {
      const auto levels = field.values.as<std::uint8_t>();
      Array<std::uint8_t> flags(levels.size());
      std::ranges::transform(levels.host(), flags.write(cpu()),
                             [](int level) { return level > 0 ? ghost::duplicate : 0; });
      field.name = ghost::field_name;
      field.values = flags;
    }
  }
}

}  // namespace

bool FieldCollector::wants(Association association, const Field& field) const {
  return options_.fields.contains(association, field.name) || field.name == old_ghost_name ||
         field.role == Role::higher_order_degrees || field.role == Role::rational_weights ||
         (field.role == Role::global_ids && association == Association::point && options_.welds) ||
         (field.role == Role::scalars && wants_default(options_.fields));
}

void FieldCollector::add_to(Group& group, Field field, Decoder decoder) const {
  if (field.name.empty()) field.name = fmt::format("Array {}", group.entries.size());
  const std::string stored_name = field.name;
  int& uses = group.names[stored_name];
  if (++uses > 1) {
    do {
      field.name = fmt::format("{}_{}", stored_name, uses);
    } while (!group.names.try_emplace(field.name, 1).second && ++uses);
    remark(options_.note,
           fmt::format("a second array named '{}' is read as '{}'", stored_name, field.name));
  }
  if (!group.roles.insert(field.role).second) field.role = Role::none;
  group.entries.push_back({std::move(field), std::move(decoder)});
}

void FieldCollector::add(Association association, Field field, Decoder decoder) {
  add_to(group_of(association), std::move(field), std::move(decoder));
}

void FieldCollector::add_global(Field field) {
  add_to(globals_, std::move(field), {});
}

Fields FieldCollector::decode(Association association, bool everything) {
  Fields fields;
  for (auto& [field, decoder] : group_of(association).entries) {
    if (!everything && !wants(association, field)) continue;
    if (decoder) decoder(field);
    fields.push_back(std::move(field));
  }
  settle_ghosts(fields);
  return fields;
}

Dataset FieldCollector::finish(Geometry geometry) {
  // Without active scalars the default is the only field, or an error that lists them all.
  const bool everything = wants_default(options_.fields) &&
                          !points_.roles.contains(Role::scalars) &&
                          !cells_.roles.contains(Role::scalars);
  Dataset dataset{std::move(geometry), decode(Association::point, everything),
                  decode(Association::cell, everything)};
  for (Entry& entry : globals_.entries) dataset.global_fields.push_back(std::move(entry.field));
  return dataset;
}

}  // namespace sluice::io
