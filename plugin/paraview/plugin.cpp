// The plugin's entry point. It is written out, and not made by paraview_add_plugin, because its
// panels come from the declarations when it is loaded, and so cover users' own filters too.

#include <sluice/vtk/vtkSluiceFilter.h>
#include <sluice/vtk/vtkSluicePipeline.h>

#include "panels.hpp"

#include <vtkClientServerInterpreter.h>
#include <vtkClientServerStream.h>
#include <vtkDataObject.h>
#include <vtkOutputWindow.h>
#include <vtkPVPlugin.h>
#include <vtkPVServerManagerPluginInterface.h>

namespace sluice::plugin {
namespace {

/// What follows the object and the method in a message. Numbers become text, which any parameter
/// takes, as from a command line.
Value::List arguments_in(const vtkClientServerStream& message) {
  Value::List arguments;
  for (int index = 2; index < message.GetNumberOfArguments(0); ++index) {
    const char* text = nullptr;
    double number = 0;
    if (message.GetArgument(0, index, &text) != 0) {
      arguments.emplace_back(text == nullptr ? "" : text);
    } else if (message.GetArgument(0, index, &number) != 0) {
      arguments.emplace_back(format_number(number));
    }
  }
  return arguments;
}

/// The last two of ParaView's five values are the association and the name.
Value field_in(const Value::List& arguments) {
  if (arguments.size() != 5) return "";
  const auto& name = arguments[4].as<std::string>();
  if (name.empty() || name == default_field) return "";
  const bool is_of_cells =
      arguments[3] == Value(std::to_string(vtkDataObject::FIELD_ASSOCIATION_CELLS));
  return (is_of_cells ? "cell:" : "point:") + name;
}

/// False for a method that is none of those that panels.hpp describes.
bool set_parameter(vtkSluiceFilter* filter, std::string_view method, Value::List arguments) {
  const std::size_t colon = method.find(':');
  if (colon == std::string_view::npos) return false;
  const std::string key(method.substr(colon + 1));
  const Parameter* parameter = find_node_type(filter->GetFilter())->find_parameter(key);
  const auto earlier = filter->GetParameters().find(key);
  if (method.starts_with("Add") && earlier != filter->GetParameters().end()) {
    const auto& items = earlier->second.as<Value::List>();
    arguments.insert(arguments.begin(), items.begin(), items.end());
  }
  Value value =
      method.starts_with("Set") && arguments.size() == 1 ? arguments[0] : Value(arguments);
  if (method.starts_with("Field")) value = field_in(arguments);
  if (parameter != nullptr && parameter->kind == ParameterKind::flag) value = value != Value("0");
  // ParaView sends every property, and some defaults must not be given beside another parameter.
  const bool is_default = parameter != nullptr && method.starts_with("Set") &&
                          parameter->default_value &&
                          to_text(value) == to_text(*parameter->default_value);
  filter->SetParameter(key, is_default ? Value("") : value);
  return true;
}

bool set_text(vtkSluicePipeline* pipeline, std::string_view method, const Value::List& arguments) {
  const std::map<std::string_view, void (vtkSluicePipeline::*)(const char*)> setters{
      {"SetFileName", &vtkSluicePipeline::SetFileName},
      {"SetInputNode", &vtkSluicePipeline::SetInputNode},
      {"SetOutputNode", &vtkSluicePipeline::SetOutputNode}};
  if (!setters.contains(method) || arguments.size() != 1) return false;
  (pipeline->*setters.at(method))(arguments[0].as<std::string>().c_str());
  return true;
}

int call_method(vtkClientServerInterpreter* interpreter, vtkObjectBase* object, const char* method,
                const vtkClientServerStream& message, vtkClientServerStream& result,
                void* /*context*/) {
  auto* filter = vtkSluiceFilter::SafeDownCast(object);
  const bool is_ours = filter != nullptr ? set_parameter(filter, method, arguments_in(message))
                                         : set_text(vtkSluicePipeline::SafeDownCast(object), method,
                                                    arguments_in(message));
  return is_ours
             ? 1
             : interpreter->CallCommandFunction("vtkAlgorithm", object, method, message, result);
}

void teach(vtkClientServerInterpreter* interpreter) {
  interpreter->AddCommandFunction("vtkSluiceFilter", call_method);
  interpreter->AddCommandFunction("vtkSluicePipeline", call_method);
  interpreter->AddNewInstanceFunction(
      "vtkSluicePipeline", [](void*) -> vtkObjectBase* { return vtkSluicePipeline::New(); });
  for (const NodeType* type : node_types()) {
    const auto make = [](void* name) -> vtkObjectBase* {
      vtkSluiceFilter* filter = vtkSluiceFilter::New();
      filter->SetFilter(static_cast<const char*>(name));
      return filter;
    };
    interpreter->AddNewInstanceFunction((std::string(class_prefix) + type->name).c_str(), make,
                                        const_cast<char*>(type->name.c_str()));
  }
}

class Plugin final : public vtkPVPlugin, public vtkPVServerManagerPluginInterface {
 public:
  Plugin() {
    for (const std::string& failure : load_plugins())
      vtkOutputWindowDisplayErrorText(failure.c_str());
  }

  const char* GetPluginName() override { return "Sluice"; }
  const char* GetPluginVersionString() override { return SLUICE_VERSION; }
  const char* GetDescription() override { return "Fast visualization filters"; }
  bool GetRequiredOnServer() override { return true; }
  bool GetRequiredOnClient() override { return true; }
  const char* GetRequiredPlugins() override { return ""; }
  const char* GetEULA() override { return nullptr; }

  void GetXMLs(std::vector<std::string>& xmls) override { xmls.push_back(describe_panels()); }
  vtkClientServerInterpreterInitializer::InterpreterInitializationCallback
  GetInitializeInterpreterCallback() override {
    return teach;
  }
};

}  // namespace
}  // namespace sluice::plugin

extern "C" vtkPVPlugin* pv_plugin_instance() {
  static sluice::plugin::Plugin plugin;
  return &plugin;
}
