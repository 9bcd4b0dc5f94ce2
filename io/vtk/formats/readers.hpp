#pragma once

#include <sluice/io/common/vtk_module.hpp>

namespace sluice::io {

/// VTKHDF, OBJ, Exodus, EnSight and OpenFOAM. The blocks are as VTK gives them.
std::vector<double> mesh_times(VtkFormat format, const std::filesystem::path& path);
Block read_mesh(VtkFormat format, const std::filesystem::path& path, const ReadOptions& options);

/// NIfTI, TIFF and DICOM, as one image in the scanner's coordinates.
Dataset read_scan(VtkFormat format, const std::vector<std::filesystem::path>& files);

// VTK's readers of these formats take a file that is cut short for a whole one. These throw Error.

void check_netcdf_length(const std::filesystem::path& path);
void check_tiff_length(const std::filesystem::path& path);
/// Only finds a cut within a line or a number: the files do not say how long they are.
void check_ensight_lengths(const std::filesystem::path& case_file);

}  // namespace sluice::io
