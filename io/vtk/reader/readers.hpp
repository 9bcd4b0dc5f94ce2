#pragma once

#include <sluice/io/isolated/channel.hpp>

namespace sluice::io {

/// Exodus, EnSight and OpenFOAM. The blocks are as VTK gives them.
std::vector<double> solver_times(VtkFormat format, const std::filesystem::path& path);
Block read_solver(VtkFormat format, const std::filesystem::path& path, const ReadOptions& options);

/// NIfTI, TIFF and DICOM, as one image in the scanner's coordinates.
Dataset read_scan(VtkFormat format, const std::vector<std::filesystem::path>& files);

/// Adds what a file of this size could need to the processor time after which the process is ended.
void allow_time_for(const std::filesystem::path& file);

// VTK's readers of these formats take a file that is cut short for a whole one. These throw Error.

void check_netcdf_length(const std::filesystem::path& path);
void check_tiff_length(const std::filesystem::path& path);

}  // namespace sluice::io
