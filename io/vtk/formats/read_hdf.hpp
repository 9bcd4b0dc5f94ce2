#pragma once

#include <sluice/io/common/source.hpp>

namespace sluice::io {

std::unique_ptr<Source> open_hdf_source(const std::filesystem::path& path);

/// One step of a file that is a single mesh of ordinary cells and numbers; no value for any other.
/// VTK's reader holds 64-bit ids, offsets and types all at once, which is twice our dataset.
std::optional<Block> read_hdf_mesh(const std::filesystem::path& path, const ReadOptions& options);

}  // namespace sluice::io
