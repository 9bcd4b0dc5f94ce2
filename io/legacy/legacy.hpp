#pragma once

#include <sluice/io/common/grid_cells.hpp>
#include <sluice/io/common/input_file.hpp>
#include <sluice/io/common/output_files.hpp>
#include <sluice/io/files.hpp>

namespace sluice::io {

/// What the title of a file says if its cells stand for others, which meshio and the like refuse.
inline std::string title_mark(const Retyping& change) {
  return change.from == CellType::voxel ? "; its hexahedra are voxels" : "; its quads are pixels";
}

/// Versions 1 to 5.1 of VTK's legacy format. The result is not validated yet.
Block read_legacy(const InputFile& file, const ReadOptions& options);

/// Version 4.2, which every program reads, or 5.1 where the cells need that.
void write_legacy(OutputFile& file, const Dataset& dataset, const WriteOptions& options);

}  // namespace sluice::io
