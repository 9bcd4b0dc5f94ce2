#pragma once

#include <sluice/io/common/grid_file.hpp>
#include <sluice/io/common/source.hpp>

namespace sluice::io {

std::unique_ptr<Source> open_hdf_source(const std::filesystem::path& path);

/// Where a dataset lies in a file.
struct HdfGroup {
  std::filesystem::path file;
  std::string path = "VTKHDF";
};

/// One step of a group that is a single mesh of ordinary cells and numbers; no value for any other.
/// VTK's reader holds 64-bit ids, offsets and types all at once, which is twice our dataset.
/// Of several parts, each is a block, and those outside `parts` stay empty.
std::optional<Block> read_hdf_mesh(const HdfGroup& group, const ReadOptions& options,
                                   Span parts = {0, INT64_MAX});

struct HdfParts {
  /// About what each takes in memory.
  std::vector<std::size_t> bytes;
  /// Whether they have ghosts or global ids.
  bool tell_of_neighbours = false;
};

/// No value where read_hdf_mesh has none.
std::optional<HdfParts> describe_hdf_mesh(const HdfGroup& group, const ReadOptions& options);

/// No value unless the group is an image of three dimensions, with numbers for fields.
std::optional<GridFile> open_hdf_image(const HdfGroup& group, const ReadOptions& options);

/// The parts of a mesh, or the blocks of a multi-block file; null for any other.
std::shared_ptr<Division> divide_hdf(const std::filesystem::path& path, const ReadOptions& options);

}  // namespace sluice::io
