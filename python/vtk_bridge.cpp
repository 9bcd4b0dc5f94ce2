// sluice._vtk_bridge: the only part of the package that links VTK. It is imported on first use.

#include <sluice/io/vtk/bridge.hpp>

#include <nanobind/nanobind.h>
#include <vtkDataObject.h>
#include <vtkPythonUtil.h>
#include <vtkTable.h>
#include <vtkVersionMacros.h>

namespace nb = nanobind;

namespace sluice::python {
namespace {

vtkDataObject* object_in(nb::handle object) {
  vtkObjectBase* found = vtkPythonUtil::GetPointerFromObject(object.ptr(), "vtkDataObject");
  if (found == nullptr) throw nb::python_error();
  return static_cast<vtkDataObject*>(found);
}

template <class Content>
nb::object to_vtk_object(const Content& content) {
  return nb::steal(vtkPythonUtil::GetObjectFromPointer(to_vtk(content)));
}

}  // namespace
}  // namespace sluice::python

NB_MODULE(_vtk_bridge, module) {
  using namespace sluice;
  if (vtkPythonUtil::FindClass("vtkDataObject") == nullptr) {
    throw nb::import_error("Sluice was built for another VTK than Python has: " VTK_VERSION);
  }
  module.def("from_vtk", [](nb::handle object, bool is_frozen) {
    const Lending lending = is_frozen ? Lending::frozen : Lending::may_change;
    return block_from_vtk(python::object_in(object), lending);
  });
  module.def("to_vtk", python::to_vtk_object<Block>);
  module.def("to_vtk", python::to_vtk_object<Table>);
}
