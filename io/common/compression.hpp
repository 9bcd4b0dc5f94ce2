#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace sluice::io {

enum class Compression : std::uint8_t { none, zlib, gzip, lz4, lzma };

/// Fills the whole of `target`. Throws Error if the data is damaged or has another size.
void decompress(Compression compression, std::string_view data, std::span<char> target);

/// Appends `data` to `target` in zlib's format. The same data always gives the same bytes.
void compress(std::string_view data, std::string& target);

}  // namespace sluice::io
