// NumPy as the calculator's peer, in an embedded Python and on the same arrays.

// Python's header has to come first.
#include <Python.h>
//
#include <sluice/algorithms/error.hpp>
#include <sluice/filters/calculator.hpp>

#include "job.hpp"

#include <dlfcn.h>

namespace sluice::bench {
namespace {

using Object = std::shared_ptr<PyObject>;

/// NumPy's quickest forms of the calculator's functions.
constexpr const char* prelude = R"(
from numpy import *
def dot(a, b): return einsum("ij,ij->i", a, b)
def mag(a): return sqrt(dot(a, a))
def add_field(name, memory, kind, components):
    values = frombuffer(memory, kind)
    globals()[name] = values.reshape(-1, components) if components > 1 else values
)";

Object owned(PyObject* object) {
  if (object != nullptr) return {object, Py_DecRef};
  PyErr_Print();
  throw Error("NumPy failed");
}

void start_python() {
  if (Py_IsInitialized() != 0) return;
  // NumPy's own libraries look for Python's functions among the global symbols.
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(Py_Initialize), &library);
  dlopen(library.dli_fname, RTLD_NOW | RTLD_GLOBAL);
  // Its linear algebra is not used, and would leave threads spinning.
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  Py_InitializeEx(0);
}

std::vector<Peer> peers(const Dataset& input, const CalculatorOptions& options) {
  start_python();
  const Object names = owned(PyDict_New());
  owned(PyRun_String(prelude, Py_file_input, names.get(), names.get()));
  for (const Field& field : input.point_fields) {
    const std::span bytes = field.values.bytes().host();
    char* memory = const_cast<char*>(reinterpret_cast<const char*>(bytes.data()));
    owned(PyObject_CallFunction(
        PyDict_GetItemString(names.get(), "add_field"), "sNsi", field.name.c_str(),
        PyMemoryView_FromMemory(memory, std::ssize(bytes), PyBUF_READ),
        std::string(name_of(field.values.type())).c_str(), field.components));
  }
  const Object code = owned(Py_CompileString(options.expression.c_str(), "job", Py_eval_input));
  return {{"NumPy", [=] {
             return Output{owned(PyEval_EvalCode(code.get(), names.get(), names.get())),
                           input.point_count(), input.cell_count()};
           }}};
}

[[maybe_unused]] const bool added = add_peers(peers);

}  // namespace
}  // namespace sluice::bench
