#pragma once

#include <sluice/io/common/source.hpp>
#include <sluice/io/xml/document.hpp>

namespace sluice::io {

/// A .pvtu, .pvtp, .pvti, .pvtr or .pvts file: one dataset, whose pieces are files.
std::unique_ptr<Source> open_piece_files(const XmlDocument& document);

}  // namespace sluice::io
