#pragma once

#include <sluice/io/files.hpp>

namespace sluice::io {

/// One dataset from valid pieces, with a remark on the fields that this loses.
Dataset join_grids(const std::vector<Dataset>& pieces, const NoteSink& note);
Dataset join_meshes(std::vector<Dataset> pieces, const NoteSink& note);

/// The same for the pieces of a file, which are welded if the options ask for that and they can be.
Dataset join_stored_meshes(std::vector<Dataset> pieces, const ReadOptions& options);

/// The datasets of a tree, depth first.
std::vector<Dataset> take_leaves(Block tree);

}  // namespace sluice::io
