#pragma once

#include <sluice/io/common/input_file.hpp>
#include <sluice/io/common/output_files.hpp>
#include <sluice/io/files.hpp>

// The readers' results are not validated yet. The writers take a Mesh that is a surface.

namespace sluice::io {

/// Whether the size is just what the count of triangles says, whatever the header's text.
bool is_whole_binary_stl(std::string_view bytes);

/// Corners at the same position become one point.
Dataset read_stl(const InputFile& file, const ReadOptions& options);
Dataset read_ply(const InputFile& file, const ReadOptions& options);
/// A vertex whose corners differ in their normals or texture coordinates becomes several points.
Dataset read_obj(const InputFile& file, const ReadOptions& options);

void write_stl(OutputFile& file, const Dataset& surface, const WriteOptions& options);
void write_ply(OutputFile& file, const Dataset& surface, const WriteOptions& options);
void write_obj(OutputFile& file, const Dataset& surface, const WriteOptions& options);

}  // namespace sluice::io
