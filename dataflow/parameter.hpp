#pragma once

#include <sluice/data/field_choice.hpp>
#include <sluice/dataflow/value.hpp>

#include <any>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace sluice {

enum class ParameterKind : std::uint8_t {
  flag,
  integer,
  real,
  /// A number that is compared with the node's field, and so is kept exactly.
  field_value,
  text,
  /// One of `choices`.
  choice,
  /// The name of a field; empty for the default field.
  field,
  /// A position in a tuple, or one of `choices`.
  component,
  /// Names of fields, or `all` or `none` alone.
  field_names,
  input_path,
  output_path
};

/// All that a front needs to offer a parameter, check it, and pass it on.
struct Parameter {
  /// As in a pipeline file. The command line has hyphens for its underscores.
  std::string name;
  std::string help;
  ParameterKind kind = ParameterKind::text;
  bool is_list = false;
  /// How many items a list must have, if that is fixed.
  std::optional<std::size_t> length;
  bool is_required = false;
  /// No value where `help` says what happens instead.
  std::optional<Value> default_value;
  std::vector<std::string> choices;
  std::optional<Number> least;
  std::optional<Number> most;
  /// Stores what `convert` returned in the node's options struct.
  std::function<void(std::any& options, const Value& converted)> assign;

  /// The value in this parameter's own type. Text is read as on a command line, and one item will
  /// do for a list. Throws UsageError with the parameter's name and what it takes.
  Value convert(const Value& given) const;

  bool is_path() const {
    return kind == ParameterKind::input_path || kind == ParameterKind::output_path;
  }
};

/// From the converted values of the kinds `component` and `field_names`, and back.
Component to_component(const Value& converted);
std::optional<Value> to_value(const Component& component);
FieldNames to_field_names(const Value& converted);
Value to_value(const FieldNames& fields);

}  // namespace sluice
