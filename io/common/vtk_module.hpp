#pragma once

#include <sluice/io/common/source.hpp>

// What needs VTK lies in a module beside this library, which is loaded on first use.

namespace sluice::io {

enum class VtkFormat : std::uint8_t { vtkhdf, obj, nifti, tiff, dicom, exodus, ensight, openfoam };

/// A VTKHDF file that is written step by step.
class HdfWriter {
 public:
  virtual ~HdfWriter() = default;

  virtual void add(const Block& data, std::optional<double> time) = 0;
  virtual void finish() = 0;
};

class VtkModule {
 public:
  virtual ~VtkModule() = default;

  /// `files` is one path, or the slices of a stack in their order.
  virtual std::unique_ptr<Source> open(VtkFormat format,
                                       std::vector<std::filesystem::path> files) const = 0;
  virtual std::unique_ptr<HdfWriter> create_hdf(const std::filesystem::path& path,
                                                const WriteOptions& options) const = 0;
};

/// Throws Error, which names the format, if this build has no such module.
const VtkModule& vtk_module(VtkFormat format);

}  // namespace sluice::io

extern "C" const sluice::io::VtkModule* sluice_vtk_module();
