#pragma once

#include <sluice/io/common/compression.hpp>
#include <sluice/io/common/input_file.hpp>
#include <sluice/io/files.hpp>

// MetaImage and NRRD: a header of keys and values, and then one array, or the names of its files.

namespace sluice::io {

struct VolumeLayout {
  Image image;
  std::string field_name;
  Id components = 1;
  /// Whether each component is a whole volume, rather than part of each point's tuple.
  bool are_components_apart = false;
  BinaryForm form{ValueType::uint8, ByteOrder::little};
  Compression compression = Compression::none;
  bool is_text = false;
  /// The files that hold equal shares of the values. If there are none, `attached` holds them.
  std::vector<std::filesystem::path> files;
  std::string_view attached;
  /// What comes before the values in each file. -1 bytes is as many as there are to spare.
  Id skipped_lines = 0;
  Id skipped_bytes = 0;
};

VolumeLayout metaimage_layout(const InputFile& file);
VolumeLayout nrrd_layout(const InputFile& file);

/// The results are not validated yet.
Dataset read_volume(const InputFile& header, const VolumeLayout& layout,
                    const ReadOptions& options);

struct GridFile;

/// The same file to be read in slabs; no value if its values are compressed, or are text.
std::optional<GridFile> open_volume_grid(const std::filesystem::path& path,
                                         VolumeLayout (*layout_of)(const InputFile&));

}  // namespace sluice::io
