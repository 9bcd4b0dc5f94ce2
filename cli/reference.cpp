#include "reference.hpp"

#include <sluice/algorithms/error.hpp>
#include <sluice/dataflow/names.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

namespace sluice::cli {
namespace {

constexpr const char* markdown_preface = R"(# Filters

<!-- Made by: ./dev sluice filters --markdown > docs/filters.md -->

A parameter has one name everywhere: `min` in a [pipeline file](pipelines.md) is `--min` on the
[command line](command-line.md). There, `read` is a command's input file, and `write` is `-o`.
)";

std::string item_shape(const Parameter& parameter) {
  switch (parameter.kind) {
    case ParameterKind::flag:
      return "true|false";
    case ParameterKind::integer:
      return "N";
    case ParameterKind::real:
    case ParameterKind::field_value:
      return "NUMBER";
    case ParameterKind::choice:
      return fmt::to_string(fmt::join(parameter.choices, "|"));
    case ParameterKind::component:
      return fmt::format("N|{}", fmt::join(parameter.choices, "|"));
    case ParameterKind::field:
    case ParameterKind::field_names:
      return "NAME";
    default:
      return parameter.is_path() ? "FILE" : "TEXT";
  }
}

std::string default_of(const Parameter& parameter) {
  return parameter.default_value ? to_text(*parameter.default_value) : "";
}

std::string ports_of(const NodeType& type) {
  std::vector<std::string> inputs;
  for (const Port& port : type.inputs) {
    std::vector<std::string_view> accepted(port.accepts.size());
    std::ranges::transform(port.accepts, accepted.begin(),
                           [](PortType one) { return name_of(one); });
    inputs.push_back(fmt::format("`{}` ({}{}{})", port.name, fmt::join(accepted, " or "),
                                 port.takes_several ? ", one or more" : "",
                                 port.is_optional ? ", optional" : ""));
  }
  return fmt::format("Takes {}, and gives {}.",
                     inputs.empty() ? "no input" : fmt::to_string(fmt::join(inputs, " and ")),
                     type.output ? fmt::format("a {}", name_of(*type.output)) : "no output");
}

std::string wrapped(const std::string& text, std::size_t indent) {
  constexpr std::size_t width = 100;
  std::istringstream words(text);
  std::string lines;
  std::size_t column = width;
  for (std::string word; words >> word; column += 1 + word.size()) {
    if (column + 1 + word.size() > width) {
      lines += '\n' + std::string(indent - 1, ' ');
      column = indent - 1;
    }
    lines += ' ' + word;
  }
  return lines;
}

std::string table_cell(std::string_view text) {
  std::string cell;
  for (const char letter : text) cell.append(letter == '|' ? "\\" : "") += letter;
  return cell;
}

}  // namespace

std::string shape_of(const Parameter& parameter) {
  const std::string item = item_shape(parameter);
  if (parameter.length) return fmt::to_string(fmt::join(std::vector(*parameter.length, item), ","));
  return parameter.is_list ? item + ",..." : item;
}

std::string help_with_default(const Parameter& parameter) {
  if (parameter.is_required) return parameter.help + " (required)";
  const bool is_obvious = !parameter.default_value || *parameter.default_value == false;
  return is_obvious ? parameter.help
                    : fmt::format("{} (default: {})", parameter.help, default_of(parameter));
}

std::string list_filters(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) {
    text += fmt::format("  {:<14} {}\n", name, find_node_type(name)->summary);
  }
  return text;
}

std::string describe_filter(const std::string& name) {
  const NodeType* type = find_node_type(name);
  if (type == nullptr) throw UsageError(unknown_name("filter", name, node_type_names()));
  std::string text = fmt::format("{}: {}.\n{}\n", name, type->summary, ports_of(*type));
  for (const Parameter& parameter : type->parameters) {
    text += fmt::format("\n  {} = {}{}", parameter.name, shape_of(parameter),
                        wrapped(help_with_default(parameter), 6));
  }
  return type->parameters.empty() ? text : text + '\n';
}

std::string markdown_reference() {
  std::string text = markdown_preface;
  for (const NodeType* type : node_types()) {
    text += fmt::format("\n## {}\n\n{}. {}\n", type->name, type->summary, ports_of(*type));
    if (type->parameters.empty()) continue;
    text += "\n| Parameter | Takes | Default | Meaning |\n|---|---|---|---|\n";
    for (const Parameter& parameter : type->parameters) {
      const std::string preset = default_of(parameter);
      text += fmt::format("| `{}` | `{}` | {} | {} |\n", parameter.name,
                          table_cell(shape_of(parameter)),
                          parameter.is_required ? "required"
                          : preset.empty()      ? ""
                                                : '`' + preset + '`',
                          table_cell(parameter.help));
    }
  }
  return text;
}

}  // namespace sluice::cli
