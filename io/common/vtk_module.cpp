#include <sluice/io/common/messages.hpp>
#include <sluice/io/common/vtk_module.hpp>

#include <dlfcn.h>

namespace sluice::io {

const VtkModule& vtk_module() {
  static const char in_this_library = 0;
  try {
    static const VtkModule* const module = reinterpret_cast<decltype(&sluice_vtk_module)>(
        dlsym(load_device_module(&in_this_library, "vtk"), "sluice_vtk_module"))();
    return *module;
  } catch (const Error& error) {
    fail("VTKHDF needs a Sluice that is built with VTK: {}", error.what());
  }
}

}  // namespace sluice::io
