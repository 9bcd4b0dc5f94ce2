#pragma once

#include <sluice/io/common/source.hpp>

// VTKHDF lies in a module beside this library, which is loaded on first use.

namespace sluice::io {

/// A VTKHDF file that is written step by step.
class HdfWriter {
 public:
  virtual ~HdfWriter() = default;

  virtual void add(const Block& data, std::optional<double> time) = 0;
  /// Instead of `add`: the parts of one mesh, of which there is at least one, and then their time.
  virtual void add_piece(const Dataset& piece) = 0;
  virtual void end_pieces(std::optional<double> time) = 0;
  virtual void finish() = 0;
};

class VtkModule {
 public:
  virtual ~VtkModule() = default;

  virtual std::unique_ptr<Source> open_hdf(const std::filesystem::path& path) const = 0;
  virtual std::unique_ptr<HdfWriter> create_hdf(const std::filesystem::path& path,
                                                const WriteOptions& options) const = 0;
};

/// Throws Error if this build has no such module.
const VtkModule& vtk_module();

}  // namespace sluice::io

extern "C" const sluice::io::VtkModule* sluice_vtk_module();
