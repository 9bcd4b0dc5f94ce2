#pragma once

#include <sluice/io/common/input_file.hpp>
#include <sluice/io/common/output_files.hpp>
#include <sluice/io/files.hpp>

namespace sluice::io {

/// Versions 1 to 5.1 of VTK's legacy format. The result is not validated yet.
Dataset read_legacy(const InputFile& file, const ReadOptions& options);

/// Version 4.2, which every program reads, or 5.1 where the cells need that.
void write_legacy(OutputFile& file, const Dataset& dataset, const WriteOptions& options);

}  // namespace sluice::io
