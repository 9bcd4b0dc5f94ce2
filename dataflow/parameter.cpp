#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/names.hpp>
#include <sluice/dataflow/parameter.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>

namespace sluice {
namespace {

constexpr std::array<std::pair<std::string_view, Component::Kind>, 3> named_components{
    {{"magnitude", Component::Kind::magnitude},
     {"all", Component::Kind::all},
     {"any", Component::Kind::any}}};

[[noreturn]] void refuse(const Parameter& parameter, std::string_view wanted, const Value& given) {
  throw UsageError(fmt::format("{} takes {}, not {}{}", parameter.name, wanted,
                               given.holds<Value::List>() ? "the list " : "",
                               in_quotes(to_text(given))));
}

std::optional<Number> number_in(const Value& given) {
  if (given.holds<Number>()) return given.as<Number>();
  return given.holds<std::string>() ? parse_number(given.as<std::string>()) : std::nullopt;
}

Value convert_flag(const Parameter& parameter, const Value& given) {
  const std::string text = lower_case(to_text(given));
  if (text != "true" && text != "false") refuse(parameter, "true or false", given);
  return text == "true";
}

Value convert_number(const Parameter& parameter, const Value& given) {
  const std::optional<Number> number = number_in(given);
  const bool is_integer = parameter.kind == ParameterKind::integer;
  if (!number || std::isnan(*number) || (is_integer && *number != std::trunc(*number))) {
    refuse(parameter, is_integer ? "a whole number" : "a number", given);
  }
  if (parameter.least && *number < *parameter.least) {
    refuse(parameter, "at least " + format_number(*parameter.least), given);
  }
  if (parameter.most && *number > *parameter.most) {
    refuse(parameter, "at most " + format_number(*parameter.most), given);
  }
  return *number;
}

Value convert_text(const Parameter& parameter, const Value& given) {
  if (given.holds<bool>() || given.holds<Value::List>()) refuse(parameter, "text", given);
  std::string text = to_text(given);
  if (parameter.is_path() && (text.empty() || text.find('\0') != std::string::npos)) {
    refuse(parameter, "the name of a file", given);
  }
  return text;
}

bool is_choice(const Parameter& parameter, const std::string& text) {
  return std::ranges::find(parameter.choices, text) != parameter.choices.end();
}

Value convert_choice(const Parameter& parameter, const Value& given) {
  std::string text = to_text(given);
  if (is_choice(parameter, text)) return text;
  throw UsageError(fmt::format("{} cannot be {}{}", parameter.name, in_quotes(text),
                               offer_choices(text, parameter.choices)));
}

Value convert_component(const Parameter& parameter, const Value& given) {
  if (is_choice(parameter, to_text(given))) return to_text(given);
  const std::optional<Number> number = number_in(given);
  if (!number || *number != std::trunc(*number) || *number < 0 || *number > INT_MAX) {
    refuse(parameter, fmt::format("a position from 0, or {}", fmt::join(parameter.choices, ", ")),
           given);
  }
  return *number;
}

Value convert_item(const Parameter& parameter, const Value& given) {
  switch (parameter.kind) {
    case ParameterKind::flag:
      return convert_flag(parameter, given);
    case ParameterKind::integer:
    case ParameterKind::real:
    case ParameterKind::field_value:
      return convert_number(parameter, given);
    case ParameterKind::choice:
      return convert_choice(parameter, given);
    case ParameterKind::component:
      return convert_component(parameter, given);
    default:
      return convert_text(parameter, given);
  }
}

Value::List items_of(const Value& given) {
  if (given.holds<Value::List>()) return given.as<Value::List>();
  if (!given.holds<std::string>()) return Value::List(1, given);
  const std::vector<std::string> items = split_list(given.as<std::string>());
  return {items.begin(), items.end()};
}

}  // namespace

Value Parameter::convert(const Value& given) const {
  if (!is_list) return convert_item(*this, given);
  Value::List items = items_of(given);
  if (length && items.size() != *length) refuse(*this, fmt::format("{} items", *length), given);
  if (items.empty() && kind != ParameterKind::field_names) refuse(*this, "one item or more", given);
  for (Value& item : items) item = convert_item(*this, item);
  return items;
}

Component to_component(const Value& converted) {
  if (converted.holds<Number>()) return Component::at(static_cast<int>(converted.as<Number>()));
  for (const auto& [name, kind] : named_components) {
    if (name == converted.as<std::string>()) return {kind};
  }
  return {};
}

std::optional<Value> to_value(const Component& component) {
  if (component.kind == Component::Kind::index) return component.index;
  for (const auto& [name, kind] : named_components) {
    if (kind == component.kind) return std::string(name);
  }
  return std::nullopt;
}

FieldNames to_field_names(const Value& converted) {
  const auto& items = converted.as<Value::List>();
  if (items.size() == 1 && items.front() == "all") return FieldNames::all();
  FieldNames fields = FieldNames::none();
  if (items.size() == 1 && items.front() == "none") return fields;
  for (const Value& item : items) fields.names->insert(item.as<std::string>());
  return fields;
}

Value to_value(const FieldNames& fields) {
  if (!fields.names) return Value::List(1, "all");
  if (fields.names->empty()) return Value::List(1, "none");
  return Value::List(fields.names->begin(), fields.names->end());
}

}  // namespace sluice
