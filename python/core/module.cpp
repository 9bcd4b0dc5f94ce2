// sluice._core: the registry, errors and plain values. _core.pyi says what Python sees of it.

#include <sluice/dataflow/node_error.hpp>
#include <sluice/dataflow/node_type.hpp>

#include "values.hpp"
#include "work.hpp"

namespace sluice::python {
namespace {

nb::object checked(PyObject* result) {
  if (result == nullptr) throw nb::python_error();
  return nb::steal(result);
}

nb::str decoded(std::span<const char> text, const char* errors) {
  return nb::borrow<nb::str>(checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), errors)));
}

nb::object default_of(const Value& value, ParameterKind kind) {
  if (value.holds<bool>()) return nb::bool_(value.as<bool>());
  if (value.holds<std::string>()) return to_python(value.as<std::string>());
  if (value.holds<Number>()) {
    const bool is_whole = kind == ParameterKind::integer || kind == ParameterKind::component;
    return is_whole ? nb::object(nb::int_(to_python(to_text(value))))
                    : nb::float_(static_cast<double>(value.as<Number>()));
  }
  return list_of(value.as<Value::List>(),
                 [&](const Value& item) { return default_of(item, kind); });
}

const char* kind_of(const Parameter& parameter) {
  switch (parameter.kind) {
    case ParameterKind::flag:
      return "flag";
    case ParameterKind::integer:
      return "integer";
    case ParameterKind::real:
    case ParameterKind::field_value:
      return "number";
    case ParameterKind::choice:
      return "choice";
    case ParameterKind::component:
      return "component";
    default:
      return parameter.is_path() ? "path" : "text";
  }
}

nb::dict describe_parameter(const Parameter& parameter) {
  nb::dict described;
  described["name"] = to_python(parameter.name);
  described["help"] = to_python(parameter.help);
  described["kind"] = kind_of(parameter);
  described["is_list"] = parameter.is_list;
  described["is_required"] = parameter.is_required;
  described["choices"] = list_of(parameter.choices, to_python);
  described["default"] =
      parameter.default_value ? default_of(*parameter.default_value, parameter.kind) : nb::none();
  return described;
}

nb::dict describe_port(const Port& port) {
  nb::dict described;
  described["name"] = to_python(port.name);
  described["accepts"] =
      list_of(port.accepts, [](PortType type) { return to_python(name_of(type)); });
  described["takes_several"] = port.takes_several;
  described["is_optional"] = port.is_optional;
  return described;
}

nb::dict describe_type(const NodeType* type) {
  nb::dict described;
  described["name"] = to_python(type->name);
  described["summary"] = to_python(type->summary);
  described["inputs"] = list_of(type->inputs, describe_port);
  described["output"] = to_python(type->output ? name_of(*type->output) : "");
  described["parameters"] = list_of(type->parameters, describe_parameter);
  return described;
}

nb::dict describe_devices() {
  std::vector<const Device*> devices;
  work([&] { devices = available_devices(); });
  nb::dict described;
  for (const Device* device : devices) {
    described[to_python(device->name())] = to_python(device->description());
  }
  return described;
}

void set_error(const char* class_name, std::string_view message) {
  const nb::str text = decoded(message, "backslashreplace");
  PyErr_SetObject(nb::module_::import_("sluice._errors").attr(class_name).ptr(), text.ptr());
}

void translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const NodeError& error) {
    set_error(error.is_usage() ? "UsageError" : "Error", error.what());
  } catch (const UsageError& error) {
    set_error("UsageError", error.what());
  } catch (const Error& error) {
    set_error("Error", error.what());
  }
}

}  // namespace

std::string text_of(nb::handle text) {
  const auto bytes = nb::borrow<nb::bytes>(
      checked(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape")));
  return {bytes.c_str(), bytes.size()};
}

nb::str to_python(std::string_view text) {
  return decoded(text, "surrogateescape");
}

Value value_of(nb::handle value) {
  if (nb::isinstance<nb::bool_>(value)) return value.is(Py_True);
  if (nb::isinstance<nb::str>(value)) return text_of(value);
  if (nb::isinstance<nb::float_>(value)) return nb::cast<double>(value);
  if (nb::isinstance<nb::int_>(value)) {
    // Through text, integers stay exact past 2^53 and 2^63.
    const std::string digits = text_of(nb::str(value));
    const std::optional<Number> number = parse_number(digits);
    return number ? Value(*number) : Value(digits);
  }
  Value::List items;
  for (const nb::handle item : value) items.push_back(value_of(item));
  return items;
}

Settings settings_of(const nb::dict& settings) {
  Settings converted;
  for (const auto& [key, value] : settings) converted.emplace(text_of(key), value_of(value));
  return converted;
}

}  // namespace sluice::python

NB_MODULE(_core, module) {
  using namespace sluice::python;
  // VTK objects may hold our arrays until after the interpreter has ended.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.attr("version") = SLUICE_VERSION;
  module.def("declarations", [] { return list_of(sluice::node_types(), describe_type); });
  module.def("load_plugins", [](const nb::str& search_path) {
    return list_of(sluice::load_plugins(text_of(search_path)), to_python);
  });
  module.def("devices", describe_devices);
  module.def("before_fork", before_fork);
  module.def("after_fork", after_fork);
  module.def("before_exit", before_exit);
  bind_arrays(module);
  bind_data(module);
  bind_running(module);
}
