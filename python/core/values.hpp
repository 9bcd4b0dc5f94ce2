#pragma once

#include <sluice/dataflow/graph.hpp>

#include <nanobind/nanobind.h>

namespace sluice::python {

namespace nb = nanobind;

/// Names that are not UTF-8, of files or of fields, pass both ways unchanged.
std::string text_of(nb::handle text);
nb::str to_python(std::string_view text);

/// From a bool, int, float or str, or a list of those.
Value value_of(nb::handle value);
Settings settings_of(const nb::dict& settings);

template <class Items, class Convert>
nb::list list_of(const Items& items, const Convert& convert) {
  nb::list list;
  for (const auto& item : items) list.append(convert(item));
  return list;
}

void bind_arrays(nb::module_& module);
void bind_data(nb::module_& module);
void bind_running(nb::module_& module);

}  // namespace sluice::python
