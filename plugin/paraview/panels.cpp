#include "panels.hpp"

#include <sluice/dataflow/run_settings.hpp>

#include <fmt/format.h>

namespace sluice::plugin {
namespace {

using enum ParameterKind;

std::string escaped(std::string_view plain) {
  std::string result;
  for (const char character : plain) {
    const bool is_special = std::string_view("<>&\"").find(character) != std::string_view::npos;
    result += is_special ? fmt::format("&#{};", int{character}) : std::string(1, character);
  }
  return result;
}

/// merge-points as "Merge Points". Without the spaces, that is the name in ParaView's Python.
std::string title_of(std::string_view name, std::string_view space) {
  std::string title;
  bool starts_word = true;
  for (const char character : name) {
    const bool is_gap = character == '-' || character == '_';
    const bool is_raised = starts_word && character >= 'a' && character <= 'z';
    title += is_gap
                 ? std::string(space)
                 : std::string(1, is_raised ? static_cast<char>(character - 'a' + 'A') : character);
    starts_word = is_gap;
  }
  return escaped(title);
}

struct Widget {
  std::string_view element;
  std::string_view method = "Set";
  std::string attributes;
  std::string children;
};

std::string defaults(const Value& value) {
  std::string words;
  for (const Value& item :
       value.holds<Value::List>() ? value.as<Value::List>() : Value::List{value}) {
    words += (words.empty() ? "" : " ") +
             (item.holds<bool>() ? std::to_string(int{item.as<bool>()}) : to_text(item));
  }
  return words;
}

Widget text_widget(const Parameter& parameter) {
  const std::string initial = parameter.default_value ? to_text(*parameter.default_value) : "";
  Widget widget{"String", "Set",
                fmt::format(R"(number_of_elements="1" default_values="{}")", escaped(initial))};
  if (parameter.is_path()) widget.children = R"(<FileListDomain name="files"/>)";
  if (parameter.kind == choice && !parameter.is_list && parameter.default_value) {
    for (const std::string& name : parameter.choices)
      widget.children += fmt::format(R"(<String value="{}"/>)", escaped(name));
    widget.children =
        R"(<StringListDomain name="choices">)" + widget.children + "</StringListDomain>";
  }
  return widget;
}

Widget field_widget() {
  return {
      "String", "Field",
      fmt::format(
          R"(number_of_elements="5" element_types="2 2 2 2 2" default_values_delimiter=";" default_values="{0};0;0;0;{0}")",
          default_field),
      fmt::format(
          R"(<ArrayListDomain name="array_list" none_string="{}" input_domain_name="arrays"><RequiredProperties>)"
          R"(<Property name="Input" function="Input"/></RequiredProperties></ArrayListDomain>)",
          default_field)};
}

Widget number_widget(const Parameter& parameter) {
  const std::string_view element =
      parameter.kind == real || parameter.kind == field_value ? "Double" : "Int";
  const std::string initial = parameter.default_value ? defaults(*parameter.default_value) : "";
  const auto count = initial.empty() ? 0 : std::ranges::count(initial, ' ') + 1;
  Widget widget{element, "Set", fmt::format(R"(number_of_elements="{}")", count)};
  if (count > 0) widget.attributes += fmt::format(R"( default_values="{}")", initial);
  if (parameter.is_list && (count == 0 || !parameter.length)) {
    widget.method = "Add";
    widget.attributes += fmt::format(
        R"( repeat_command="1" number_of_elements_per_command="1" clean_command="Clear:{}")",
        escaped(parameter.name));
    widget.children = R"(<Hints><AllowRestoreDefaults/></Hints>)";
  } else if (parameter.kind == flag) {
    widget.children = R"(<BooleanDomain name="flag"/>)";
  } else if (parameter.least || parameter.most) {
    const auto bound = [](const char* name, const std::optional<Number>& value) {
      return value ? fmt::format(R"( {}="{}")", name, format_number(*value)) : "";
    };
    widget.children = fmt::format(R"(<{}RangeDomain name="range"{}{}/>)", element,
                                  bound("min", parameter.least), bound("max", parameter.most));
  }
  return widget;
}

/// A number that may be left out is typed as text, since ParaView's numbers always have a value.
Widget widget_for(const Parameter& parameter, bool has_input) {
  if (parameter.kind == field && !parameter.is_list && has_input) return field_widget();
  const bool is_number = parameter.kind <= field_value;
  return is_number && (parameter.default_value || parameter.is_list) ? number_widget(parameter)
                                                                     : text_widget(parameter);
}

std::string property_of(const Parameter& parameter, bool has_input, bool is_advanced) {
  const Widget widget = widget_for(parameter, has_input);
  return fmt::format(
      R"(<{0}VectorProperty name="{1}" label="{2}" command="{3}:{4}" panel_visibility="{5}" {6}>{7})"
      "<Documentation>{8}</Documentation></{0}VectorProperty>\n",
      widget.element, title_of(parameter.name, ""), title_of(parameter.name, " "), widget.method,
      escaped(parameter.name), is_advanced ? "advanced" : "default", widget.attributes,
      widget.children, escaped(parameter.help));
}

std::string input_of(const Port& port, int index) {
  return fmt::format(
      R"(<InputProperty name="{}" command="SetInputConnection" port_index="{}">)"
      R"(<ProxyGroupDomain name="groups"><Group name="sources"/><Group name="filters"/></ProxyGroupDomain>)"
      R"(<DataTypeDomain name="type"><DataType value="vtkDataSet"/></DataTypeDomain>)"
      R"(<InputArrayDomain name="arrays" attribute_type="any" optional="1"/>{}</InputProperty>)",
      index == 0 ? "Input" : title_of(port.name, ""), index,
      port.is_optional ? "<Hints><Optional/></Hints>" : "");
}

std::string proxy_of(std::string_view name, std::string_view vtk_class, std::string_view summary,
                     std::string_view properties, bool is_table) {
  return fmt::format(
      R"(<SourceProxy name="Sluice{0}" label="Sluice {1}" class="{2}"><Documentation short_help="{3}">{3}</Documentation>)"
      R"({4}<Hints><ShowInMenu category="Sluice"/>{5}</Hints></SourceProxy>)",
      title_of(name, ""), title_of(name, " "), escaped(vtk_class), escaped(summary), properties,
      is_table ? R"(<View type="SpreadSheetView"/>)" : "");
}

std::string proxy_of(const NodeType& type) {
  std::string properties;
  for (int port = 0; port < std::min<Id>(std::ssize(type.inputs), 2); ++port)
    properties += input_of(type.inputs[port], port);
  for (const Parameter& parameter : type.parameters) {
    properties += property_of(parameter, !type.inputs.empty(),
                              parameter.kind == field_names || parameter.name == "index");
  }
  properties +=
      property_of(*std::ranges::find(run_parameters(), "device", &Parameter::name), false, true);
  return proxy_of(type.name, std::string(class_prefix) + type.name, type.summary, properties,
                  type.output == PortType::table);
}

std::string pipeline_proxy() {
  const auto property = [](const char* name, const char* help, const char* domain) {
    return fmt::format(
        R"(<StringVectorProperty name="{0}" command="Set{0}" number_of_elements="1" default_values="">{2})"
        "<Documentation>{1}</Documentation></StringVectorProperty>",
        name, help, domain);
  };
  return proxy_of(
      "pipeline", "vtkSluicePipeline",
      "Runs a pipeline file, with the input in place of its source",
      input_of({}, 0) +
          property("FileName", "The pipeline file", R"(<FileListDomain name="files"/>)") +
          property("InputNode", "The node that the input replaces; by default the first source",
                   "") +
          property("OutputNode", "The node to show; by default the one that is written first", ""),
      false);
}

}  // namespace

std::string describe_panels() {
  std::string sources;
  std::string filters = pipeline_proxy();
  for (const NodeType* type : node_types()) {
    if (type->output) (type->inputs.empty() ? sources : filters) += proxy_of(*type) + "\n";
  }
  return fmt::format(R"(<ServerManagerConfiguration><ProxyGroup name="sources">{}</ProxyGroup>)"
                     R"(<ProxyGroup name="filters">{}</ProxyGroup></ServerManagerConfiguration>)",
                     sources, filters);
}

}  // namespace sluice::plugin
