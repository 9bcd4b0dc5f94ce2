#pragma once

#include <sluice/io/files.hpp>

namespace sluice::io {

/// One dataset from valid pieces, with a remark on the fields that this loses.
Dataset join_grids(const std::vector<Dataset>& pieces, const NoteSink& note);
Dataset join_meshes(std::vector<Dataset> pieces, const NoteSink& note);

/// The datasets of a tree, depth first.
std::vector<Dataset> take_leaves(Block tree);

}  // namespace sluice::io
