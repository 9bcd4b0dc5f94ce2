#pragma once

#include <sluice/io/common/vtk_module.hpp>

namespace sluice::io {

/// vtkHDFWriter has to pull a series from a pipeline, and fails on a field of strings, so the file
/// is written through HDF5 itself.
std::unique_ptr<HdfWriter> create_hdf_writer(const std::filesystem::path& path,
                                             const WriteOptions& options);

}  // namespace sluice::io
