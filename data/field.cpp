#include <sluice/data/field.hpp>

#include <algorithm>
#include <numeric>

namespace sluice {

Field Field::with_values(AnyArray new_values) const {
  Field field = *this;
  field.values = std::move(new_values);
  return field;
}

Field string_field(std::string name, std::vector<std::string> strings, int components) {
  Array<std::int32_t> positions(std::ssize(strings));
  const auto view = positions.host_for_writing();
  std::iota(view.begin(), view.end(), 0);
  return {.name = std::move(name),
          .values = positions,
          .components = components,
          .strings = std::make_shared<const std::vector<std::string>>(std::move(strings))};
}

const Field* find_field(const Fields& fields, std::string_view name) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

const Field* find_field(const Fields& fields, Role role) {
  const auto found = std::ranges::find(fields, role, &Field::role);
  return found == fields.end() ? nullptr : &*found;
}

void set_field(Fields& fields, Field field) {
  for (Field& other : fields) {
    if (other.role == field.role) other.role = Role::none;
  }
  const auto found = std::ranges::find(fields, field.name, &Field::name);
  if (found == fields.end()) {
    fields.push_back(std::move(field));
  } else {
    *found = std::move(field);
  }
}

Array<std::uint8_t> ghost::flags(const Fields& fields) {
  const Field* field = find_field(fields, field_name);
  return field == nullptr ? Array<std::uint8_t>() : field->values.as<std::uint8_t>();
}

}  // namespace sluice
