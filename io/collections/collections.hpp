#pragma once

#include <sluice/io/common/input_file.hpp>
#include <sluice/io/common/source.hpp>

namespace sluice::io {

/// A .pvd, .vtm, .vtpc, .vthb or .pvt* file.
std::unique_ptr<Source> open_xml_collection(const InputFile& file);

/// ParaView's list of files and times, such as flow.vtk.series.
std::unique_ptr<Source> open_json_series(const InputFile& file);

/// The files whose names have a number where the pattern's has a *, and those numbers, ascending.
std::vector<std::pair<double, std::filesystem::path>> numbered_files(
    const std::filesystem::path& pattern);

/// Those files as a series, whose times are the numbers.
std::unique_ptr<Source> open_numbered_series(const std::filesystem::path& pattern);

}  // namespace sluice::io
