#pragma once

#include <sluice/io/legacy/legacy_input.hpp>

namespace sluice::io {

/// Reads what follows DATASET and its `kind`, up to the end of the file or of the block.
Dataset read_legacy_dataset(LegacyInput& input, const std::string& kind,
                            const ReadOptions& options);

/// Reads what follows FIELD, as global fields.
Fields read_legacy_fields(LegacyInput& input, const ReadOptions& options);

}  // namespace sluice::io
