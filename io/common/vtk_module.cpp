#include <sluice/io/common/messages.hpp>
#include <sluice/io/common/vtk_module.hpp>

#include <dlfcn.h>

namespace sluice::io {

const VtkModule& vtk_module(VtkFormat format) {
  static constexpr std::array names{"VTKHDF", "OBJ",    "NIfTI",   "TIFF",
                                    "DICOM",  "Exodus", "EnSight", "OpenFOAM"};
  try {
    static const VtkModule* const module = reinterpret_cast<decltype(&sluice_vtk_module)>(
        dlsym(load_device_module(&names, "vtk"), "sluice_vtk_module"))();
    return *module;
  } catch (const Error& error) {
    fail("{} needs a Sluice that is built with VTK: {}", names[static_cast<int>(format)],
         error.what());
  }
}

}  // namespace sluice::io
